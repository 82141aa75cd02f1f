package transformer

import (
	"slices"

	"anuvad/engine/tensor"
)

// Freeze keeps the Base as it is. With a rank above 0, each linear layer of the two stacks is then tuned by LoRA.
func (m *Model) Freeze(rank int) {
	m.Parameters = new(tensor.Parameters)
	for _, p := range m.Base.All {
		p.Fixed = true
	}
	for i := 0; i < m.Layers && rank > 0; i++ {
		encoder, decoder := m.encoder[i], m.decoder[i]
		m.adapted = slices.Concat(m.adapted, encoder.self.Projections(), encoder.feedForward.Projections(),
			decoder.self.Projections(), decoder.cross.Projections(), decoder.feedForward.Projections())
	}
	for _, projection := range m.adapted {
		projection.Adapt(m.Parameters, rank)
	}
}

// MergeAdapters adds what LoRA has learnt to the Base, which then computes the same without it.
func (m *Model) MergeAdapters() error {
	if len(m.adapted) == 0 {
		return nil
	}
	adapters, err := m.Parameters.Values()
	if err != nil {
		return err
	}
	return m.Base.Edit(func(values []float32) error {
		for _, projection := range m.adapted {
			projection.Merge(values, adapters)
		}
		return nil
	})
}
