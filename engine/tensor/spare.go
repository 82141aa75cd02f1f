package tensor

import (
	"slices"

	lib "github.com/sugarme/gotch/libtch"
)

// A step of search over one sentence would spend most of its time asking libtorch for small tensors and their shapes.
// So a scope of fused kernels that does not train keeps some that it is done with.
const (
	mostSpares   = 16
	largestSpare = 1 << 18 // elements
)

// made is what is known of a tensor from Empty, without asking libtorch.
type made struct {
	shape  []int
	values []float32 // once they have been asked for
}

func (s *Scope) takeSpare(shape []int) (Tensor, bool) {
	for i, spare := range slices.Backward(s.spares) {
		if slices.Equal(spare.made.shape, shape) {
			s.spares, s.owned = slices.Delete(s.spares, i, i+1), append(s.owned, spare)
			return spare, true
		}
	}
	return Tensor{}, false
}

// release frees a tensor, or keeps it as a spare. No view of it may live on.
func (s *Scope) release(t Tensor) {
	if s.recycles && t.made != nil && elements(t.made.shape) <= largestSpare {
		if s.spares = append(s.spares, t); len(s.spares) <= mostSpares {
			return
		}
		t = s.spares[0]
		s.spares = slices.Delete(s.spares, 0, 1)
	}
	lib.AtFree(t.handle)
}
