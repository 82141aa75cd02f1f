//go:build goexperiment.simd && amd64 && !go1.27

package tensor

import (
	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/native"
)

// filters returns a convolution's weight as oneDNN reads it.
func (s *Scope) filters(c Convolution) native.Tensor {
	p := &c.Weight.packed
	p.Lock()
	defer p.Unlock()
	if p.filters == nil || p.version != c.Weight.set.version {
		p.free()
		s.Within(func() {
			packed := s.adopt(native.PackConvolution(s.leaf(c.Weight).factor().channelsFirst().pointer(), c.Stride, c.padding()))
			p.filters, p.version = lib.AtShallowClone(packed.handle), c.Weight.set.version
		})
	}
	return native.Tensor(p.filters)
}

func (p *packing) free() {
	lib.AtFree(p.filters)
	p.filters = nil
}

func (fused) convolve(x Tensor, c Convolution, onto Tensor, relu bool) Tensor {
	s := x.scope
	if onto.handle != nil {
		onto = onto.channelsFirst()
	}
	bias := s.leaf(c.Bias).factor()
	return s.adopt(native.Convolve(x.channelsFirst().pointer(), s.filters(c), bias.pointer(), onto.pointer(), c.Stride, c.padding(), flag(relu))).channelsLast()
}
