package tensor

import (
	"runtime/cgo"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/native"
)

// leaf returns the parameter for libtorch to compute with and, in training, to find the gradient of.
func (s *Scope) leaf(p *Parameter) Tensor {
	weights := s.Frozen(p)
	if !s.training() || p.Fixed {
		return weights
	}
	leaf := weights.asLeaf()
	check(native.SetGradient(leaf.pointer(), s.view(p, s.lesson.Gradients).pointer()))
	return leaf
}

// asLeaf returns the same values, with no history, for autograd to find the gradient of.
func (t Tensor) asLeaf() Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgSetRequiresGrad(out, t.unary(lib.AtgDetach).handle, 1) })
}

// derive tells autograd how output, which a fused kernel wrote, depends on inputs.
// backward returns a gradient for each input, and adds those of any parameters itself.
func (s *Scope) derive(output Tensor, inputs []Tensor, backward func(gradient Tensor) []Tensor) Tensor {
	if !s.training() {
		return output
	}
	derivative := cgo.NewHandle(native.Derivative(func(gradient native.Tensor, results []native.Tensor) (ok bool) {
		defer func() { s.failed = recover() }()
		s.Within(func() {
			for i, result := range backward(Tensor{scope: s, handle: lib.Ctensor(gradient)}) {
				results[i] = native.Tensor(lib.AtShallowClone(result.handle))
			}
		})
		return true
	}))
	s.derivatives = append(s.derivatives, derivative)
	handles := make([]native.Tensor, len(inputs))
	for i, input := range inputs {
		handles[i] = input.pointer()
	}
	check(native.Attach(output.pointer(), handles, derivative))
	return output
}

func (t Tensor) backward(gradient Tensor) {
	err := native.Backward(t.pointer(), gradient.pointer())
	if t.scope.failed != nil {
		panic(t.scope.failed)
	}
	check(err)
}
