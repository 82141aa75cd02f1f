package tensor

import (
	"slices"
	"unsafe"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/native"
)

// Tensor is valid until the scope, or the Within, that made it ends.
type Tensor struct {
	scope  *Scope
	handle lib.Ctensor
	made   *made // or nil
}

// kind is libtorch's number for an element type.
type kind = int32

const (
	uint8Kind    kind = 0
	int32Kind    kind = 3
	int64Kind    kind = 4
	float32Kind  kind = 6
	float64Kind  kind = 7
	boolKind     kind = 11
	bfloat16Kind kind = 15
)

func (t Tensor) pointer() native.Tensor { return native.Tensor(t.handle) }

func dimensions(shape []int) []int64 {
	sizes := make([]int64, len(shape))
	for i, size := range shape {
		sizes[i] = int64(size)
	}
	return sizes
}

func elements(shape []int) int {
	count := 1
	for _, size := range shape {
		count *= size
	}
	return count
}

func onHost[T any](s *Scope, values []T, k kind, shape ...int) Tensor {
	values = values[:elements(shape)]
	data, size := unsafe.Pointer(unsafe.SliceData(values)), uint(unsafe.Sizeof(values[0]))
	return s.own(lib.AtTensorOfData(data, dimensions(shape), uint(len(shape)), size, int(k)))
}

func upload[T any](s *Scope, values []T, k kind, shape ...int) Tensor {
	return onHost(s, values, k, shape...).to(s.Device)
}

func download[T any](t Tensor, k kind) []T {
	values := make([]T, elements(t.Shape()))
	lib.AtCopyData(t.as(k).handle, unsafe.Pointer(unsafe.SliceData(values)), uint(len(values)), uint(unsafe.Sizeof(values[0])))
	check(lastError())
	return values
}

// FromFloats copies values to the scope's device.
func (s *Scope) FromFloats(values []float32, shape ...int) Tensor {
	return upload(s, values, float32Kind, shape...)
}

func (s *Scope) indexes(values []int32) Tensor {
	return upload(s, values, int32Kind, len(values)).as(int64Kind)
}

// Empty makes a float32 tensor whose values are not set.
func (s *Scope) Empty(shape ...int) Tensor {
	if spare, found := s.takeSpare(shape); found {
		return spare
	}
	s.call(func(out *lib.Ctensor) { lib.AtgEmpty(out, dimensions(shape), len(shape), float32Kind, int32(s.Device)) })
	t := &s.owned[len(s.owned)-1]
	t.made = &made{shape: slices.Clone(shape)}
	return *t
}

// Zeros makes a float32 tensor of zeros.
func (s *Scope) Zeros(shape ...int) Tensor { return s.Empty(shape...).unary(lib.AtgZero_) }

// Floats copies the values out.
func (t Tensor) Floats() []float32 { return download[float32](t, float32Kind) }

// Shape lists the size of each dimension. The list must not be changed.
func (t Tensor) Shape() []int {
	if t.made != nil {
		return t.made.shape
	}
	var sizes [8]int64
	lib.AtShape(t.handle, unsafe.Pointer(&sizes))
	shape := make([]int, lib.AtDim(t.handle))
	for i := range shape {
		shape[i] = int(sizes[i])
	}
	return shape
}

// memory returns the values of a contiguous float32 tensor on the CPU, in place.
func (t Tensor) memory() []float32 {
	if t.made != nil && t.made.values != nil {
		return t.made.values
	}
	values := unsafe.Slice((*float32)(lib.AtDataPtr(t.handle)), elements(t.Shape()))
	if t.made != nil {
		t.made.values = values
	}
	return values
}

// Add returns t + other.
func (t Tensor) Add(other Tensor) Tensor { return t.binary(lib.AtgAdd, other) }

// Rows is a view of count rows from first on.
func (t Tensor) Rows(first, count int) Tensor { return t.narrow(0, first, count) }

// Pick copies the given rows.
func (t Tensor) Pick(rows []int32) Tensor { return t.pick(t.scope.indexes(rows)) }

// Join puts the rows of parts one after another.
func (s *Scope) Join(parts []Tensor) Tensor { return s.concatenate(0, parts) }

func (s *Scope) concatenate(dimension int64, parts []Tensor) Tensor {
	handles := make([]lib.Ctensor, len(parts))
	for i, part := range parts {
		handles[i] = part.handle
	}
	return s.call(func(out *lib.Ctensor) { lib.AtgCat(out, handles, len(handles), dimension) })
}

// Set copies other's values into t.
func (t Tensor) Set(other Tensor) {
	lib.AtCopy_(t.handle, other.handle)
	check(lastError())
}

func (t Tensor) unary(function func(*lib.Ctensor, lib.Ctensor)) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { function(out, t.handle) })
}

func (t Tensor) binary(function func(*lib.Ctensor, lib.Ctensor, lib.Ctensor), other Tensor) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { function(out, t.handle, other.handle) })
}

func (t Tensor) withScalar(function func(*lib.Ctensor, lib.Ctensor, lib.Cscalar), value float64) Tensor {
	scalar := lib.AtsFloat(value)
	defer lib.AtsFree(scalar)
	return t.scope.call(func(out *lib.Ctensor) { function(out, t.handle, scalar) })
}

func (t Tensor) scale(factor float64) Tensor { return t.withScalar(lib.AtgMulScalar, factor) }

func (t Tensor) matmul(other Tensor) Tensor { return t.binary(lib.AtgMatmul, other) }

func (t Tensor) as(k kind) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgTotype(out, t.handle, k) })
}

func (t Tensor) to(device Device) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgTo(out, t.handle, int32(device)) })
}

func (t Tensor) narrow(dimension, first, count int) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgNarrow(out, t.handle, int64(dimension), int64(first), int64(count)) })
}

func (t Tensor) reshape(shape ...int) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgReshape(out, t.handle, dimensions(shape), len(shape)) })
}

func (t Tensor) transpose(a, b int64) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgTranspose(out, t.handle, a, b) })
}

func (t Tensor) pick(rows Tensor) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgIndexSelect(out, t.handle, 0, rows.handle) })
}

func (t Tensor) sum(over ...int64) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgSumDimIntlist(out, t.handle, over, len(over), 0, float32Kind) })
}

func (t Tensor) logSoftmax() Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgLogSoftmax(out, t.handle, -1, float32Kind) })
}

// without sets the places where mask is true to minus infinity.
func (t Tensor) without(mask Tensor) Tensor {
	return t.withScalar(func(out *lib.Ctensor, self lib.Ctensor, value lib.Cscalar) {
		lib.AtgMaskedFill(out, self, mask.handle, value)
	}, negativeInfinity)
}
