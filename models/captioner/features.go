package captioner

import (
	"math"
	"slices"

	"anuvad/engine/tensor"
)

// Features are a region's cells and then, if fused, its picture's, as bf16: a corpus of them is held in memory.
type Features []uint16

// NewFeatures rounds values to bf16.
func NewFeatures(values []float32) Features {
	features := make(Features, len(values))
	for i, value := range values {
		features[i] = uint16((math.Float32bits(value) + 1<<15) >> 16)
	}
	return features
}

// The projection is linear in the fused features, and is given them in a form that it learns well from: centred, and
// with the mean of the cells at full weight beside the cells themselves. A thing that was seen in one corner is then
// known in the others.
const cellWeight = 0.15

func (c Config) fusionWeights() []float32 {
	if c.Fused {
		return []float32{float32(c.Alpha), float32(1 - c.Alpha)}
	}
	return []float32{1}
}

func (c Config) inputs() int { return len(c.fusionWeights()) * (1 + c.Cells) * c.Channels }

// addInput adds an example's input to sums, [region or picture, mean or cell, channels].
func (c Config) addInput(sums []float32, features Features) {
	for _, weight := range c.fusionWeights() {
		mean, share := sums[:c.Channels], 1/float32(c.Cells)
		for cell := range slices.Chunk(sums[c.Channels:][:c.Cells*c.Channels], c.Channels) {
			for i, feature := range features[:c.Channels] {
				value := weight * math.Float32frombits(uint32(feature)<<16)
				mean[i], cell[i] = mean[i]+share*value, cell[i]+cellWeight*value
			}
			features = features[c.Channels:]
		}
		sums = sums[(1+c.Cells)*c.Channels:]
	}
}

// Centre records the mean input of the training examples. It follows Initialise.
func (m *Model) Centre(examples []Example) error {
	return m.Parameters.Edit(func(values []float32) error {
		shift := m.shift.Of(values)
		for _, example := range examples {
			m.addInput(shift, example.Features)
		}
		for i := range shift {
			shift[i] /= -float32(len(examples))
		}
		return nil
	})
}

// see returns what each region adds to the first layer's gates at every step, [regions, 4*width].
func (m *Model) see(s *tensor.Scope, examples []Example) tensor.Tensor {
	inputs := make([]float32, len(examples)*m.inputs())
	for i, example := range examples {
		m.addInput(inputs[i*m.inputs():], example.Features)
	}
	return s.FromFloats(inputs, len(examples), m.inputs()).Add(s.Frozen(m.shift)).Linear(m.projection).LayerNorm(m.norm).Linear(m.context)
}
