package tensor

// Approach moves a buffer that is laid out like the weights the given share of the way to them.
func (b *Buffer) Approach(set *Parameters, share float64) error {
	return b.backend.Run(func(s *Scope) { b.in(s).blend(set.weights.in(s), share) })
}

// Swap exchanges the weights with a buffer that is laid out like them. No scope may be using either.
func (set *Parameters) Swap(other *Buffer) error {
	return set.Edit(func(weights []float32) error {
		return other.Edit(func(others []float32) error {
			for i := range weights {
				weights[i], others[i] = others[i], weights[i]
			}
			return nil
		})
	})
}
