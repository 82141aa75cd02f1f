// Package transformer is the encoder-decoder of Vaswani et al. (2017), with the language tags of Lample and Conneau
// (2019). A batch's sentences lie one after another without padding, so activations are [pieces, width].
package transformer

import (
	"fmt"

	"anuvad/engine/layers"
	"anuvad/engine/tensor"
)

// Config is a model's shape.
type Config struct {
	Vocabulary, Positions                        int
	Layers, Width, Heads, FeedForward            int
	Dropout, AttentionDropout, ActivationDropout float64
	Start, End                                   int32 // the pieces around a sentence
	Tags                                         Tags
	PreNorm                                      bool // a norm goes before each sublayer, and not after its sum
	Tied                                         bool // one table embeds the pieces and makes the logits
	Gelu, Unscaled                               bool // the activation, and whether embeddings are left as they are
	// BART has the embeddings of Lewis et al. (2020): each side has its own positions and a norm, and starts with a code.
	BART bool
}

// Model is the network. Its Parameters and its Base must be allocated before use.
type Model struct {
	Config
	// Parameters are what training changes. They are the Base, unless that is frozen.
	Parameters, Base *tensor.Parameters

	source, target           embedding
	language                 *tensor.Parameter
	encoder                  []encoderLayer
	decoder                  []decoderLayer
	encoderNorm, decoderNorm tensor.Affine
	output                   tensor.Affine
	adapted                  []*layers.Projection
}

type encoderLayer struct {
	self                      layers.Attention
	feedForward               layers.FeedForward
	selfNorm, feedForwardNorm tensor.Affine
}

type decoderLayer struct {
	encoderLayer
	cross     layers.Attention
	crossNorm tensor.Affine
}

// New declares a model.
func New(c Config) *Model {
	set := new(tensor.Parameters)
	m := &Model{Config: c, Parameters: set, Base: set}
	m.declareEmbeddings()
	layer := func(name string) encoderLayer {
		return encoderLayer{
			self:            layers.NewAttention(set, name+".self", c.Width, c.Heads, c.AttentionDropout),
			selfNorm:        layers.Norm(set, name+".self_norm", c.Width),
			feedForward:     layers.NewFeedForward(set, name+".feed_forward", c.Width, c.FeedForward, c.ActivationDropout, c.Gelu),
			feedForwardNorm: layers.Norm(set, name+".feed_forward_norm", c.Width),
		}
	}
	for i := range c.Layers {
		m.encoder = append(m.encoder, layer(fmt.Sprint("encoder.", i)))
		name := fmt.Sprint("decoder.", i)
		m.decoder = append(m.decoder, decoderLayer{
			encoderLayer: layer(name),
			cross:        layers.NewAttention(set, name+".cross", c.Width, c.Heads, c.AttentionDropout),
			crossNorm:    layers.Norm(set, name+".cross_norm", c.Width),
		})
	}
	if c.PreNorm || !c.BART {
		m.encoderNorm = layers.Norm(set, "encoder.norm", c.Width)
		m.decoderNorm = layers.Norm(set, "decoder.norm", c.Width)
	}
	m.declareOutput()
	return m
}

// residual adds a sublayer's change to x, with the norm before the one or after the sum.
func (m *Model) residual(x tensor.Tensor, norm tensor.Affine, sublayer func(tensor.Tensor) tensor.Tensor) tensor.Tensor {
	return x.Become(func() tensor.Tensor {
		if m.PreNorm {
			return x.AddDropped(sublayer(x.LayerNorm(norm)), m.Dropout)
		}
		return x.AddAndNorm(sublayer(x), m.Dropout, norm)
	})
}

func normIfAny(x tensor.Tensor, norm tensor.Affine) tensor.Tensor {
	if norm.Weight == nil {
		return x
	}
	return x.LayerNorm(norm)
}

// encode returns each decoder layer's keys and values over the sources, [source pieces, 2*width].
func (m *Model) encode(s *tensor.Scope, sources *side) []tensor.Tensor {
	var own tensor.Layout
	for _, rows := range sources.sentences {
		own.Add(len(rows), rows)
	}
	x := m.embed(s, m.source, sources) // [source pieces, width]
	for _, layer := range m.encoder {
		x = s.Recompute(func(inputs ...tensor.Tensor) tensor.Tensor {
			x := m.residual(inputs[0], layer.selfNorm, func(x tensor.Tensor) tensor.Tensor { return layer.self.Apply(x, layer.self.KeysValues(x), &own) })
			return m.residual(x, layer.feedForwardNorm, layer.feedForward.Apply)
		}, x)
	}
	x = normIfAny(x, m.encoderNorm)
	memory := make([]tensor.Tensor, len(m.decoder))
	for i, layer := range m.decoder {
		memory[i] = layer.cross.KeysValues(x)
	}
	return memory
}

// view is what the decoder's queries see.
type view struct {
	memory      []tensor.Tensor
	own, source tensor.Layout
	// withPast turns a layer's new keys and values into those that own refers to.
	withPast func(layer int, keysValues tensor.Tensor) tensor.Tensor
	// watch, if set, is shown each layer's queries to the source.
	watch func(layer int, queries tensor.Tensor)
}

// decode returns the states from which the next pieces are predicted.
func (m *Model) decode(s *tensor.Scope, targets *side, v *view) tensor.Tensor {
	x := m.embed(s, m.target, targets) // [target pieces, width]
	for i, layer := range m.decoder {
		x = s.Recompute(func(inputs ...tensor.Tensor) tensor.Tensor {
			x := m.residual(inputs[0], layer.selfNorm, func(x tensor.Tensor) tensor.Tensor {
				return layer.self.Apply(x, v.withPast(i, layer.self.KeysValues(x)), &v.own)
			})
			x = m.residual(x, layer.crossNorm, func(x tensor.Tensor) tensor.Tensor {
				if v.watch != nil {
					v.watch(i, x)
				}
				return layer.cross.Apply(x, inputs[1], &v.source)
			})
			return m.residual(x, layer.feedForwardNorm, layer.feedForward.Apply)
		}, x, v.memory[i])
	}
	return normIfAny(x, m.decoderNorm)
}

// teach prepares to decode whole targets at once.
func (m *Model) teach(s *tensor.Scope, pairs []Pair) (*side, *view) {
	sources, targets := m.sources(pairs), m.targets(pairs)
	v := &view{memory: m.encode(s, sources), withPast: func(_ int, all tensor.Tensor) tensor.Tensor { return all }}
	for i, rows := range targets.sentences {
		v.own.AddCausal(rows)
		v.source.Add(len(rows), sources.sentences[i])
	}
	return targets, v
}

// states returns those from which each piece of the targets is predicted, [predicted pieces, width].
func (m *Model) states(s *tensor.Scope, pairs []Pair) tensor.Tensor {
	targets, v := m.teach(s, pairs)
	return m.decode(s, targets, v)
}

// predicted lists those pieces.
func (m *Model) predicted(pairs []Pair) (pieces []int32) {
	for _, pair := range pairs {
		pieces = append(append(append(pieces, m.opening(pair)[1:]...), pair.Target...), m.End)
	}
	return pieces
}

// Loss returns the summed negative log-probability of the targets, each with its end. In a scope that trains, it also
// adds the gradients.
func (m *Model) Loss(s *tensor.Scope, pairs []Pair) tensor.Later {
	s.Record()
	return s.Learn(func() tensor.Tensor { return m.states(s, pairs) }, m.output, m.predicted(pairs))
}

// Logits returns those that Loss is taken from, [predicted pieces, vocabulary].
func (m *Model) Logits(s *tensor.Scope, pairs []Pair) tensor.Tensor {
	return m.states(s, pairs).Linear(m.output)
}

// Alignment returns the last layer's attention while writing each target piece, over the source's own pieces.
func (m *Model) Alignment(s *tensor.Scope, pair Pair) (rows [][]float32) {
	targets, v := m.teach(s, []Pair{pair})
	v.watch = func(layer int, queries tensor.Tensor) {
		if layer == m.Layers-1 {
			rows = m.decoder[layer].cross.Weights(queries, v.memory[layer], &v.source)[m.Forced():][:len(pair.Target)]
		}
	}
	m.decode(s, targets, v)
	for i, row := range rows {
		rows[i] = row[len(m.tagTokens(pair)):][:len(pair.Source)]
	}
	return rows
}
