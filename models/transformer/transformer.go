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
	Vocabulary, Positions             int
	Layers, Width, Heads, FeedForward int
	Dropout                           float64
	Start, End                        int32 // the pieces around a sentence
	Tags                              Tags
}

// Model is the network. Its Parameters must be allocated before use.
type Model struct {
	Config
	Parameters *tensor.Parameters

	source, target, position, language *tensor.Parameter
	encoder                            []encoderLayer
	decoder                            []decoderLayer
	encoderNorm, decoderNorm, output   tensor.Affine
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
	m := &Model{Config: c, Parameters: set}
	m.declareEmbeddings()
	layer := func(name string) encoderLayer {
		return encoderLayer{
			self:            layers.NewAttention(set, name+".self", c.Width, c.Heads, c.Dropout),
			selfNorm:        layers.Norm(set, name+".self_norm", c.Width),
			feedForward:     layers.NewFeedForward(set, name+".feed_forward", c.Width, c.FeedForward, c.Dropout),
			feedForwardNorm: layers.Norm(set, name+".feed_forward_norm", c.Width),
		}
	}
	for i := range c.Layers {
		m.encoder = append(m.encoder, layer(fmt.Sprint("encoder.", i)))
		name := fmt.Sprint("decoder.", i)
		m.decoder = append(m.decoder, decoderLayer{
			encoderLayer: layer(name),
			cross:        layers.NewAttention(set, name+".cross", c.Width, c.Heads, c.Dropout),
			crossNorm:    layers.Norm(set, name+".cross_norm", c.Width),
		})
	}
	m.encoderNorm = layers.Norm(set, "encoder.norm", c.Width)
	m.decoderNorm = layers.Norm(set, "decoder.norm", c.Width)
	m.output = layers.Linear(set, "output", c.Width, c.Vocabulary)
	return m
}

// encode returns each decoder layer's keys and values over the sources, [source pieces, 2*width].
func (m *Model) encode(s *tensor.Scope, sources *side) []tensor.Tensor {
	var own tensor.Layout
	for _, rows := range sources.sentences {
		own.Add(len(rows), rows)
	}
	x := m.embed(s, m.source, sources, m.Tags.Source) // [source pieces, width]
	for _, layer := range m.encoder {
		x = x.AddAndNorm(layer.self.Apply(x, layer.self.KeysValues(x), &own), m.Dropout, layer.selfNorm)
		x = x.AddAndNorm(layer.feedForward.Apply(x), m.Dropout, layer.feedForwardNorm)
	}
	x = x.LayerNorm(m.encoderNorm)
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
}

// decode returns the states from which the next pieces are predicted, and the last layer's queries to the source.
func (m *Model) decode(s *tensor.Scope, targets *side, v *view) (states, queries tensor.Tensor) {
	x := m.embed(s, m.target, targets, m.Tags.Target) // [target pieces, width]
	for i, layer := range m.decoder {
		queries = x.AddAndNorm(layer.self.Apply(x, v.withPast(i, layer.self.KeysValues(x)), &v.own), m.Dropout, layer.selfNorm)
		x = queries.AddAndNorm(layer.cross.Apply(queries, v.memory[i], &v.source), m.Dropout, layer.crossNorm)
		x = x.AddAndNorm(layer.feedForward.Apply(x), m.Dropout, layer.feedForwardNorm)
	}
	return x.LayerNorm(m.decoderNorm), queries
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

// Loss returns the summed negative log-probability of the targets, each with its end. In a scope that trains, it also
// adds the gradients.
func (m *Model) Loss(s *tensor.Scope, pairs []Pair) tensor.Later {
	s.Record()
	targets, v := m.teach(s, pairs)
	states, _ := m.decode(s, targets, v)
	next := make([]int32, 0, len(targets.pieces))
	for _, pair := range pairs {
		next = append(append(next, pair.Target...), m.End)
	}
	return states.CrossEntropy(m.output, next)
}

// Alignment returns the last layer's attention while writing each target piece, over the source's own pieces.
func (m *Model) Alignment(s *tensor.Scope, pair Pair) [][]float32 {
	targets, v := m.teach(s, []Pair{pair})
	_, queries := m.decode(s, targets, v)
	last := len(m.decoder) - 1
	rows := m.decoder[last].cross.Weights(queries, v.memory[last], &v.source)[:len(pair.Target)]
	for i, row := range rows {
		rows[i] = row[len(m.tagTokens(pair)):][:len(pair.Source)]
	}
	return rows
}
