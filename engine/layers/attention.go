package layers

import "anuvad/engine/tensor"

// Attention is multi-head attention. Keys and values are made apart from the queries, so that search can keep them.
type Attention struct {
	query, keyValue, out tensor.Affine
	heads                int
	dropout              float64
}

// NewAttention declares one.
func NewAttention(set *tensor.Parameters, name string, width, heads int, dropout float64) Attention {
	packed := xavier(width, 3*width) // PyTorch draws query, key and value as one matrix
	return Attention{
		query:    affine(set, name+".query", width, width, packed, tensor.Start{}),
		keyValue: affine(set, name+".key_value", width, 2*width, packed, tensor.Start{}),
		out:      affine(set, name+".out", width, width, xavier(width, width), tensor.Start{}),
		heads:    heads,
		dropout:  dropout,
	}
}

// KeysValues maps [keys, width] to [keys, 2*width].
func (a Attention) KeysValues(x tensor.Tensor) tensor.Tensor { return x.Linear(a.keyValue) }

// Apply maps [queries, width] to the same shape.
func (a Attention) Apply(x, keysValues tensor.Tensor, layout *tensor.Layout) tensor.Tensor {
	return x.Linear(a.query).Attend(keysValues, layout, a.heads, a.dropout).Linear(a.out)
}

// Weights returns how much each query attends to each key that it sees, averaged over heads.
func (a Attention) Weights(x, keysValues tensor.Tensor, layout *tensor.Layout) [][]float32 {
	return x.Linear(a.query).AttentionWeights(keysValues, layout, a.heads)
}
