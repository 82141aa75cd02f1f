package tensor

import lib "github.com/sugarme/gotch/libtch"

// Recompute returns work's result. If the lesson asks, it keeps nothing else: the backward pass runs work again, with
// the same dropout. That is gradient checkpointing. work may use no tensor but the inputs that it is given.
func (s *Scope) Recompute(work func(inputs ...Tensor) Tensor, inputs ...Tensor) Tensor {
	if !s.lesson.Recompute {
		return work(inputs...)
	}
	draws := *s.random
	output := s.Only(func() Tensor { return work(inputs...).unary(lib.AtgDetach) })
	return s.derive(output, inputs, func(gradient Tensor) []Tensor {
		defer lib.AtGradSetEnabled(lib.AtGradSetEnabled(1)) // autograd turns it off for its own steps
		leaves := make([]Tensor, len(inputs))
		for i, input := range inputs {
			leaves[i] = input.asLeaf()
		}
		*s.random = draws
		work(leaves...).backward(gradient)
		for i, leaf := range leaves {
			leaves[i] = leaf.unary(lib.AtgGrad)
		}
		return leaves
	})
}
