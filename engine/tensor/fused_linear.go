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

func (s *Scope) multiply(product kernel.WideProduct) {
	product.BF16 = s.BF16
	share(s.Team, product.Tasks(), product.Do)
}

func factorOf(values []float32, width int, transposed bool) kernel.Factor {
	return kernel.Factor{Values: values, Width: width, Transposed: transposed}
}

// project writes x·weightᵀ + bias to out, unseen by autograd.
func project(out, x Tensor, layer Affine) {
	switch s, inputs := x.scope, layer.Weight.Shape[1]; {
	case !kernel.HasProducts():
		x, weight, bias := x.unary(lib.AtgDetach), s.Frozen(layer.Weight).transpose(0, 1), s.Frozen(layer.Bias)
		s.call(func(result *lib.Ctensor) { lib.AtgAddmmOut(result, out.handle, bias.handle, x.handle, weight.handle) })
	case s.Team > 0:
		s.multiply(kernel.WideProduct{Out: out.memory(), Bias: layer.Bias.values(),
			Left: factorOf(x.memory(), inputs, false), Right: factorOf(layer.Weight.values(), inputs, true)})
	default:
		layer.Weight.matrix(s.training()).Project(out.memory(), x.memory(), layer.Bias.values())
	}
}

// projectBackward writes the gradient of x to into, and adds to the layer's.
func projectBackward(into, gradient, x Tensor, layer Affine) {
	s, from, learns := x.scope, gradient.memory(), !layer.Weight.Fixed
	outputs, inputs := layer.Weight.Shape[0], layer.Weight.Shape[1]
	switch {
	case !kernel.HasProducts():
		weight := s.Frozen(layer.Weight)
		s.call(func(out *lib.Ctensor) { lib.AtgMmOut(out, into.handle, gradient.handle, weight.handle) })
		if learns {
			sum, x, transposed := s.view(layer.Weight, s.lesson.Gradients), x.unary(lib.AtgDetach), gradient.transpose(0, 1)
			s.call(func(out *lib.Ctensor) { lib.AtgAddmm_(out, sum.handle, transposed.handle, x.handle) })
		}
	case s.Team > 0 || !learns:
		s.multiply(kernel.WideProduct{Out: into.memory(), Left: factorOf(from, outputs, false), Right: factorOf(layer.Weight.values(), inputs, false)})
		if learns {
			s.multiply(kernel.WideProduct{Out: s.gradientOf(layer.Weight), Add: true,
				Left: factorOf(from, outputs, true), Right: factorOf(x.memory(), inputs, false)})
		}
	default:
		layer.Weight.matrix(true).ProjectBackward(into.memory(), s.gradientOf(layer.Weight), s.gradientOf(layer.Bias), from, x.memory())
		return
	}
	if !layer.Bias.Fixed {
		kernel.AddRows(s.gradientOf(layer.Bias), from, outputs)
	}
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
	s, rows, mostRows := x.scope, x.Shape()[0], 144
	if s.Team > 0 {
		mostRows = 384 // those of a wide model never would, and each block reads all its weights
	}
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
	s, entries, losses := x.scope, output.Weight.Shape[0], make([]float32, len(targets))
	gradient, _ := x.blank()
	eachLogits(x, output, func(first, count int, logits Tensor) {
		values := logits.memory()
		share(s.Team, count, func(i int) {
			losses[first+i] = kernel.CrossEntropy(row(values, i, entries), int(targets[first+i]), s.lesson.LossWeight, float32(s.lesson.Smoothing))
		})
		if s.training() {
			projectBackward(gradient.Rows(first, count), logits, x.Rows(first, count), output)
		}
	})
	if s.training() {
		x.backward(gradient)
	}
	return summed(func() ([]float32, error) { return losses, nil })
}

func (fused) likeliest(x Tensor, output Affine, banned [][]bool, best int, scored bool) ([]int32, []float32) {
	ids, logProbabilities := make([]int32, len(banned)*best), make([]float32, len(banned)*best)
	eachLogits(x, output, func(first, count int, logits Tensor) {
		values := logits.memory()
		share(x.scope.Team, count, func(j int) {
			i := first + j
			kernel.Likeliest(row(values, j, len(banned[i])), banned[i], ids[i*best:][:best], row(logProbabilities, i, best), scored)
		})
	})
	return ids, logProbabilities
}
