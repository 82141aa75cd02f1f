// Package captioner is the region captioner of NLPHut's WAT2021 paper, section 3.2: a region's features and its whole
// picture's, joined by weight, and an LSTM that writes from them.
package captioner

import (
	"fmt"
	"math"
	"slices"

	"anuvad/engine/layers"
	"anuvad/engine/tensor"
)

// Config is a model's shape.
type Config struct {
	Vocabulary      int
	Cells, Channels int // of a region's features
	Layers, Width   int
	Dropout         float64
	// Alpha weighs the first half of the features, the region's, and 1-Alpha the second, the picture's. Unfused
	// features are a crop's alone, and are not weighed.
	Alpha      float64
	Fused      bool
	Start, End int32
}

// Model is the trained part: the ResNet is not in it. Its Parameters must be allocated before use.
type Model struct {
	Config
	Parameters *tensor.Parameters

	projection, norm, context, output tensor.Affine
	pieces, shift                     *tensor.Parameter
	lstm                              []lstm
}

type lstm struct{ input, recurrent tensor.Affine }

// Example is a region with its caption.
type Example struct {
	Features Features
	Caption  []int32
}

// New declares a model.
func New(c Config) *Model {
	set := new(tensor.Parameters)
	m := &Model{
		Config: c, Parameters: set,
		projection: tensor.Affine{ // starts small: what training never corrects of its first values is noise on new photos
			Weight: set.Declare("projection.weight", tensor.Start{Spread: 0.002}, c.Width, c.inputs()),
			Bias:   set.Declare("projection.bias", tensor.Start{}, c.Width),
		},
		shift:   set.Declare("shift", tensor.Start{}, c.inputs()),
		norm:    layers.Norm(set, "projection_norm", c.Width),
		context: layers.Linear(set, "context", c.Width, 4*c.Width),
		pieces:  layers.Embedding(set, "pieces", c.Vocabulary, c.Width),
		output:  layers.Linear(set, "output", c.Width, c.Vocabulary),
	}
	m.shift.Fixed = true
	for i := range c.Layers {
		name := fmt.Sprint("lstm.", i)
		m.lstm = append(m.lstm, lstm{layers.Linear(set, name+".input", c.Width, 4*c.Width), layers.Linear(set, name+".recurrent", c.Width, 4*c.Width)})
	}
	return m
}

// state is a layer's, with a row for each caption being written.
type state struct{ output, memory tensor.Tensor }

func (m *Model) blank(s *tensor.Scope, rows int) (states []state) {
	for range m.lstm {
		states = append(states, state{s.Zeros(rows, m.Width), s.Zeros(rows, m.Width)})
	}
	return states
}

// read returns what pieces add to the first layer's gates.
func (m *Model) read(s *tensor.Scope, pieces []int32) tensor.Tensor {
	return s.Embed(tensor.Lookup{Table: m.pieces, Rows: pieces, Scale: math.Sqrt(float64(m.Width))}).Dropout(m.Dropout).Linear(m.lstm[0].input)
}

// advance replaces states with those of the next step, for as many of their first rows as gates has.
func (m *Model) advance(states []state, gates tensor.Tensor) tensor.Tensor {
	rows := gates.Shape()[0]
	for i, layer := range m.lstm {
		if i > 0 {
			gates = states[i-1].output.Dropout(m.Dropout).Linear(layer.input)
		}
		gates = gates.Add(states[i].output.Rows(0, rows).Linear(layer.recurrent))
		states[i].output, states[i].memory = gates.LSTMCell(states[i].memory.Rows(0, rows))
	}
	return states[len(states)-1].output
}

// Loss returns the summed negative log-probability of the captions, each with its end. In a scope that trains, it also
// adds the gradients.
func (m *Model) Loss(s *tensor.Scope, examples []Example) tensor.Later {
	// With the longest first, the captions that are still being written are always the first rows.
	examples = slices.SortedStableFunc(slices.Values(examples), func(a, b Example) int { return len(b.Caption) - len(a.Caption) })
	inputs, targets := m.steps(examples)
	return s.Learn(func() tensor.Tensor {
		context, states := m.see(s, examples), m.blank(s, len(examples))
		var outputs []tensor.Tensor
		for _, pieces := range inputs {
			outputs = append(outputs, m.advance(states, m.read(s, pieces).Add(context.Rows(0, len(pieces)))))
		}
		return s.Join(outputs).Dropout(m.Dropout)
	}, m.output, targets)
}

// steps lists the pieces that each step reads, and all that the steps predict, for examples with the longest first.
func (m *Model) steps(examples []Example) (inputs [][]int32, targets []int32) {
	pieces := slices.Repeat([]int32{m.Start}, len(examples))
	for step := 0; len(pieces) > 0; step++ {
		ending := len(pieces)
		inputs, pieces = append(inputs, pieces), nil
		for _, example := range examples {
			if step < len(example.Caption) {
				pieces, ending = append(pieces, example.Caption[step]), ending-1
			}
		}
		targets = slices.Concat(targets, pieces, slices.Repeat([]int32{m.End}, ending))
	}
	return inputs, targets
}
