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
	s, inputs := x.scope, layer.Weight.Shape[1]
	if s.Team == 0 {
		layer.Weight.matrix(s.training()).Project(out.memory(), x.memory(), layer.Bias.values())
		return
	}
	s.multiply(kernel.WideProduct{Out: out.memory(), Bias: layer.Bias.values(),
		Left: factorOf(x.memory(), inputs, false), Right: factorOf(layer.Weight.values(), inputs, true)})
}

// projectBackward writes the gradient of x to into, and adds to the layer's.
func projectBackward(into, gradient, x Tensor, layer Affine) {
	s, from, learns := x.scope, gradient.memory(), !layer.Weight.Fixed
	outputs, inputs := layer.Weight.Shape[0], layer.Weight.Shape[1]
	if s.Team == 0 && learns {
		projectStripsBackward(into, x, layer, func(first int) ([]float32, int) { return from[first:], outputs })
		return
	}
	s.multiply(kernel.WideProduct{Out: into.memory(), Left: factorOf(from, outputs, false), Right: factorOf(layer.Weight.values(), inputs, false)})
	if learns {
		s.multiply(kernel.WideProduct{Out: s.gradientOf(layer.Weight), Add: true,
			Left: factorOf(from, outputs, true), Right: factorOf(x.memory(), inputs, false)})
	}
	if !layer.Bias.Fixed {
		kernel.AddRows(s.gradientOf(layer.Bias), from, outputs)
	}
}

func projectStripsBackward(into, x Tensor, layer Affine, gradient func(first int) (strip []float32, stride int)) {
	s := x.scope
	layer.Weight.matrix(true).ProjectBackward(into.memory(), s.gradientOf(layer.Weight), s.gradientOf(layer.Bias), x.memory(), gradient)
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
