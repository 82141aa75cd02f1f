package layers

import "anuvad/engine/tensor"

// Attention is multi-head attention. Keys and values are made apart from the queries, so that search can keep them.
type Attention struct {
	query, keyValue, out *Projection
	heads                int
	dropout              float64
}

// NewAttention declares one.
func NewAttention(set *tensor.Parameters, name string, width, heads int, dropout float64) Attention {
	packed := xavier(width, 3*width) // PyTorch draws query, key and value as one matrix
	return Attention{
		query:    &Projection{Affine: affine(set, name+".query", width, width, packed, tensor.Start{})},
		keyValue: &Projection{Affine: affine(set, name+".key_value", width, 2*width, packed, tensor.Start{})},
		out:      &Projection{Affine: affine(set, name+".out", width, width, xavier(width, width), tensor.Start{})},
		heads:    heads,
		dropout:  dropout,
	}
}

// Projections lists its linear layers.
func (a Attention) Projections() []*Projection { return []*Projection{a.query, a.keyValue, a.out} }

// KeysValues maps [keys, width] to [keys, 2*width].
func (a Attention) KeysValues(x tensor.Tensor) tensor.Tensor { return a.keyValue.Apply(x) }

// Apply maps [queries, width] to the same shape.
func (a Attention) Apply(x, keysValues tensor.Tensor, layout *tensor.Layout) tensor.Tensor {
	return a.out.Apply(a.query.Apply(x).Attend(keysValues, layout, a.heads, a.dropout))
}

// Weights returns how much each query attends to each key that it sees, averaged over heads.
func (a Attention) Weights(x, keysValues tensor.Tensor, layout *tensor.Layout) [][]float32 {
	return a.query.Apply(x).AttentionWeights(keysValues, layout, a.heads)
}
