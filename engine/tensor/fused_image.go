//go:build goexperiment.simd && amd64 && !go1.28

package tensor

import (
	"image"
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/kernel"
	"anuvad/engine/native"
)

// filters returns a convolution's weight as oneDNN reads it. That layout depends on the size of the images, and converting
// one to another takes longer than the convolution.
func (s *Scope) filters(c Convolution, images Tensor) Tensor {
	p, shape := &c.Weight.packed, images.Shape()
	p.Lock()
	defer p.Unlock()
	if p.filters == nil || p.version != c.Weight.set.version || !slices.Equal(p.images, shape) {
		p.free()
		s.Within(func() {
			packed := s.adopt(native.PackConvolution(images.pointer(), c.weight(s).pointer(), c.Stride, c.padding()))
			p.filters, p.version, p.images = lib.AtShallowClone(packed.handle), c.Weight.set.version, shape
		})
	}
	return s.own(lib.AtShallowClone(p.filters)) // another thread may replace it
}

func (p *Parameter) transformed() *kernel.Filters {
	m := &p.packed
	m.Lock()
	defer m.Unlock()
	if m.transformed == nil || m.version != p.set.version {
		m.free()
		m.transformed, m.version = kernel.NewFilters(p.values(), p.Shape[3]), p.set.version
	}
	return m.transformed
}

func (t Tensor) images() kernel.Images {
	shape := t.Shape()
	return kernel.Images{Values: t.unary(lib.AtgContiguous).memory(), Size: image.Pt(shape[2], shape[1]), Channels: shape[3]}
}

func (p *packing) free() {
	lib.AtFree(p.filters)
	p.filters, p.transformed = nil, nil
}

func (fused) convolve(x Tensor, c Convolution, onto Tensor, relu bool) Tensor {
	s, shape := x.scope, c.Weight.Shape
	if !s.BF16 && relu && onto.handle == nil && c.side() == 3 && c.Stride == 1 && kernel.FiltersSuit(shape[3], shape[0]) {
		out := s.Empty(slices.Concat(x.Shape()[:3], shape[:1])...)
		c.Weight.transformed().ConvolveRelu(out.images(), x.images(), c.Bias.values())
		return out
	}
	if onto.handle != nil {
		onto = onto.channelsFirst()
	}
	x, bias := x.channelsFirst(), s.leaf(c.Bias).factor()
	return s.adopt(native.Convolve(x.pointer(), s.filters(c, x).pointer(), bias.pointer(), onto.pointer(), c.Stride, c.padding(), flag(relu))).channelsLast()
}
