//go:build goexperiment.simd && amd64 && !go1.28

package tensor

import (
	"sync"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/kernel"
)

// packing is a weight in the form that the products or the convolutions read, kept until the weights change.
type packing struct {
	sync.Mutex
	kernel.Matrix
	filters        lib.Ctensor
	transformed    *kernel.Filters
	images         []int // the shape that filters suits
	version        int
	used, training bool
}

func (p *Parameter) matrix(training bool) *kernel.Matrix {
	m := &p.packed
	m.Lock()
	defer m.Unlock()
	if !m.used || m.version != p.set.version || training && !m.training {
		m.used, m.version, m.training = true, p.set.version, m.training || training
		m.Pack(p.values(), p.Shape[1], p.set.Backend().BF16, m.training)
	}
	return &m.Matrix
}

// project writes x·weightᵀ + bias to out, unseen by autograd.
func project(out, x Tensor, layer Affine) {
	s := x.scope
	if kernel.HasProducts() {
		layer.Weight.matrix(s.training()).Project(out.memory(), x.memory(), layer.Bias.values())
		return
	}
	weights := layer.Weight.set.weights
	x, weight, bias := x.unary(lib.AtgDetach), s.view(layer.Weight, weights).transpose(0, 1), s.view(layer.Bias, weights)
	s.call(func(result *lib.Ctensor) { lib.AtgAddmmOut(result, out.handle, bias.handle, x.handle, weight.handle) })
}

// projectBackward writes the gradient of x to into, and adds to the layer's.
func projectBackward(into, gradient, x Tensor, layer Affine) {
	s, from := x.scope, gradient.memory()
	bias := s.gradientOf(layer.Bias)
	if kernel.HasProducts() {
		layer.Weight.matrix(true).ProjectBackward(into.memory(), s.gradientOf(layer.Weight), bias, from, x.memory())
		return
	}
	kernel.AddRows(bias, from, len(bias))
	weight, sum := s.view(layer.Weight, layer.Weight.set.weights), s.view(layer.Weight, s.lesson.Gradients)
	x, transposed := x.unary(lib.AtgDetach), gradient.transpose(0, 1)
	s.call(func(out *lib.Ctensor) { lib.AtgMmOut(out, into.handle, gradient.handle, weight.handle) })
	s.call(func(out *lib.Ctensor) { lib.AtgAddmm_(out, sum.handle, transposed.handle, x.handle) })
}

func (fused) linear(x Tensor, layer Affine) Tensor {
	out := x.scope.Empty(x.Shape()[0], layer.Weight.Shape[0])
	project(out, x, layer)
	return x.scope.derive(out, []Tensor{x}, func(gradient Tensor) []Tensor {
		result, _ := x.blank()
		projectBackward(result, gradient, x, layer)
		return []Tensor{result}
	})
}

// eachLogits projects x a block of rows at a time, as a whole batch's logits would not stay in the cache.
func eachLogits(x Tensor, output Affine, use func(first, count int, logits Tensor)) {
	const mostRows = 144
	s, rows := x.scope, x.Shape()[0]
	blocks := (rows + mostRows - 1) / mostRows
	size := (rows + blocks - 1) / blocks
	s.Within(func() {
		room := s.Empty(size, output.Weight.Shape[0])
		for first := 0; first < rows; first += size {
			count := min(size, rows-first)
			logits := room.Rows(0, count)
			project(logits, x.Rows(first, count), output)
			use(first, count, logits)
		}
	})
}

func (fused) crossEntropy(x Tensor, output Affine, targets []int32) Later {
	s, entries, loss := x.scope, output.Weight.Shape[0], 0.0
	gradient, _ := x.blank()
	eachLogits(x, output, func(first, count int, logits Tensor) {
		values := logits.memory()
		for i := range count {
			loss += float64(kernel.CrossEntropy(row(values, i, entries), int(targets[first+i]), s.lesson.LossWeight))
		}
		if s.training() {
			projectBackward(gradient.Rows(first, count), logits, x.Rows(first, count), output)
		}
	})
	if s.training() {
		x.backward(gradient)
	}
	return now(loss)
}

func (fused) likeliest(x Tensor, output Affine, banned [][]bool, best int) ([]int32, []float32) {
	ids, logProbabilities := make([]int32, len(banned)*best), make([]float32, len(banned)*best)
	eachLogits(x, output, func(first, count int, logits Tensor) {
		values := logits.memory()
		for i := first; i < first+count; i++ {
			kernel.Likeliest(row(values, i-first, len(banned[i])), banned[i], ids[i*best:][:best], row(logProbabilities, i, best))
		}
	})
	return ids, logProbabilities
}
