// Package detr is the object detector of Carion et al. (2020), as transformers saves it.
package detr

import (
	"fmt"
	"path/filepath"
	"slices"

	"anuvad/engine/layers"
	"anuvad/engine/tensor"
	"anuvad/engine/weights"
	"anuvad/models/resnet"
)

type config struct {
	resnet.Processor
	Type       string         `json:"model_type"`
	Activation string         `json:"activation_function"`
	Positions  string         `json:"position_embedding_type"`
	Dilated    bool           `json:"dilation"`
	Width      int            `json:"d_model"`
	Queries    int            `json:"num_queries"`
	Encoders   int            `json:"encoder_layers"`
	Decoders   int            `json:"decoder_layers"`
	Heads      int            `json:"encoder_attention_heads"`
	QueryHeads int            `json:"decoder_attention_heads"`
	Classes    map[int]string `json:"id2label"`
}

// Model is a detection.Detector.
type Model struct {
	config
	parameters       *tensor.Parameters
	backbone         resnet.Network
	projection       tensor.Convolution
	queries          *tensor.Parameter
	encoder, decoder []layer
	norm, classes    tensor.Affine
	boxes            [3]tensor.Affine
}

type attention struct {
	query, key, value, out, norm tensor.Affine
	heads                        int
}

// layer is an encoder's, or with cross a decoder's.
type layer struct {
	self, cross   attention
	in, out, norm tensor.Affine
}

const backbone = "model.backbone.conv_encoder.model."

var timm = resnet.Family{
	Stem: backbone + "conv1", StemNorm: backbone + "bn1",
	Layer: func(stage, block, layer int) (string, string) {
		name := fmt.Sprintf("%slayer%d.%d.", backbone, stage+1, block)
		return fmt.Sprint(name, "conv", layer+1), fmt.Sprint(name, "bn", layer+1)
	},
	Shortcut: func(stage, block int) (string, string) {
		name := fmt.Sprintf("%slayer%d.%d.downsample.", backbone, stage+1, block)
		return name + "0", name + "1"
	},
}

// Open loads the model in a folder. The caller must Close it.
func Open(folder string, backend tensor.Backend) (*Model, error) {
	m := new(Model)
	if err := weights.ReadConfig(folder, &m.config, "config.json", "preprocessor_config.json"); err != nil {
		return nil, err
	}
	sizes := []int{m.Width, m.Queries, m.Encoders, m.Decoders, m.Heads, m.QueryHeads}
	if m.Type != "detr" || m.Activation != "relu" || m.Positions != "sine" || m.Dilated || slices.Min(sizes) < 1 || slices.Max(sizes) > 1<<14 {
		return nil, fmt.Errorf("%s is not a plain DETR, as facebook/detr-resnet-50 and -101 are", folder)
	}
	if err := m.Check(folder); err != nil {
		return nil, err
	}
	file, err := weights.Open(filepath.Join(folder, "model.safetensors"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := layers.NewPretrained(file)
	m.declare(p)
	if m.parameters, err = p.Load(backend); err != nil {
		return nil, err
	}
	return m, nil
}

// Close frees the weights.
func (m *Model) Close() { m.parameters.Close() }

func (m *Model) declare(p *layers.Pretrained) {
	square := func(name string) tensor.Affine { return p.Linear(name, m.Width, m.Width) }
	newAttention := func(name string, heads int) attention {
		return attention{square(name + ".q_proj"), square(name + ".k_proj"), square(name + ".v_proj"), square(name + ".out_proj"),
			p.Norm(name+"_layer_norm", m.Width), heads}
	}
	newLayer := func(name string, heads int) layer {
		inner := p.Outputs(name + ".fc1")
		return layer{self: newAttention(name+".self_attn", heads), norm: p.Norm(name+".final_layer_norm", m.Width),
			in: p.Linear(name+".fc1", m.Width, inner), out: p.Linear(name+".fc2", inner, m.Width)}
	}
	m.backbone = resnet.Declare(p, timm, 4)
	m.projection = p.Convolution("model.input_projection", "", m.backbone.Channels, 1, 1)
	m.queries = p.Array("model.query_position_embeddings.weight", m.Queries, m.Width)
	for i := range m.Encoders {
		m.encoder = append(m.encoder, newLayer(fmt.Sprint("model.encoder.layers.", i), m.Heads))
	}
	for i := range m.Decoders {
		name := fmt.Sprint("model.decoder.layers.", i)
		m.decoder = append(m.decoder, newLayer(name, m.QueryHeads))
		m.decoder[i].cross = newAttention(name+".encoder_attn", m.QueryHeads)
	}
	m.norm = p.Norm("model.decoder.layernorm", m.Width)
	m.classes = p.Linear("class_labels_classifier", m.Width, len(m.Classes)+1) // the last is no object
	m.boxes = [3]tensor.Affine{square("bbox_predictor.layers.0"), square("bbox_predictor.layers.1"), p.Linear("bbox_predictor.layers.2", m.Width, 4)}
}

// apply lets x attend to values. Places are added to the queries and the keys only.
func (a attention) apply(x, places, keys, values tensor.Tensor) tensor.Tensor {
	attended := x.Add(places).Dense(a.query, false).AttendAll(keys.Dense(a.key, false), values.Dense(a.value, false), a.heads)
	return x.Add(attended.Dense(a.out, false)).LayerNorm(a.norm)
}

func (l layer) feedForward(x tensor.Tensor) tensor.Tensor {
	return x.Add(x.Dense(l.in, true).Dense(l.out, false)).LayerNorm(l.norm)
}

// predict returns each query's class logits, and the logits of its box's centre and size.
func (m *Model) predict(s *tensor.Scope, picture tensor.Tensor) (classes, boxes []float32) {
	cells := m.backbone.Apply(s, picture).Convolve(m.projection)
	height, width := cells.Shape()[1], cells.Shape()[2]
	memory, places := cells.Cells(), s.FromFloats(sinePlaces(height, width, m.Width), height*width, m.Width)
	for _, l := range m.encoder {
		memory = s.Only(func() tensor.Tensor { return l.feedForward(l.self.apply(memory, places, memory.Add(places), memory)) })
	}
	every := make([]int32, m.Queries)
	for i := range every {
		every[i] = int32(i)
	}
	x, queries, keys := s.Zeros(m.Queries, m.Width), s.Embed(tensor.Lookup{Table: m.queries, Rows: every, Scale: 1}), memory.Add(places)
	for _, l := range m.decoder {
		x = s.Only(func() tensor.Tensor {
			return l.feedForward(l.cross.apply(l.self.apply(x, queries, x.Add(queries), x), queries, keys, memory))
		})
	}
	x = x.LayerNorm(m.norm)
	return x.Dense(m.classes, false).Floats(), x.Dense(m.boxes[0], true).Dense(m.boxes[1], true).Dense(m.boxes[2], false).Floats()
}
