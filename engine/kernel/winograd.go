//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"image"
	"simd/archsimd"
	"sync"
)

// Winograd's F(4x4, 3x3), as in Lavin and Gray (2016): a patch of 6x6 pixels gives 4x4 outputs from 36 products, where
// a direct convolution takes 144. oneDNN has it for no x86 processor.
const (
	patchSide  = 6
	patchStep  = 4
	patchCells = patchSide * patchSide
)

// Filters is a 3x3 convolution's weights, transformed into a float32 matrix for each cell of a patch.
type Filters [patchCells]panels

// FiltersSuit reports whether this CPU runs Filters of the given shape.
func FiltersSuit(inputs, outputs int) bool {
	return HasAVX512() && inputs%Lanes == 0 && outputs%Lanes == 0
}

// line is the channels of up to six pixels in a row or a column.
type line = [patchSide][]float32

// lineOf cuts six pixels of size channels from values, where they lie stride apart.
func lineOf(values []float32, stride, size int) (pixels line) {
	for i := range pixels {
		pixels[i] = values[i*stride:][:size]
	}
	return pixels
}

// NewFilters reads weights of [outputs, 3, 3, inputs].
func NewFilters(weights []float32, inputs int) *Filters {
	f, outputs := new(Filters), len(weights)/9/inputs
	for cell := range f {
		f[cell].unrounded = true
		f[cell].reshape(inputs, outputs)
	}
	var taps [3][3][panelWidth]float32
	var half [3 * patchSide * panelWidth]float32
	for first := 0; first < outputs; first += panelWidth {
		for input := range inputs {
			for column := range min(panelWidth, outputs-first) {
				for tap := range 9 {
					taps[tap%3][tap/3][column] = weights[((first+column)*9+tap)*inputs+input]
				}
			}
			for x := range taps {
				transformTaps(lineOf(half[x*panelWidth:], 3*panelWidth, panelWidth), taps[x][0][:], taps[x][1][:], taps[x][2][:])
			}
			for y := range patchSide {
				var cells line
				for x := range cells {
					cells[x] = f[y*patchSide+x].floats(first*inputs + input*panelWidth)[:panelWidth]
				}
				row := half[3*y*panelWidth:]
				transformTaps(cells, row, row[panelWidth:], row[2*panelWidth:])
			}
		}
	}
	return f
}

// Images is float32 images of [count, height, width, channels].
type Images struct {
	Values   []float32
	Size     image.Point
	Channels int
}

// patch returns which image the ith patch is of, and where its outputs begin.
func (m Images) patch(i int) (which int, corner image.Point) {
	across, down := ceilDiv(m.Size.X, patchStep), ceilDiv(m.Size.Y, patchStep)
	return i / across / down, image.Pt(i%across, i/across%down).Mul(patchStep)
}

// column returns six pixels from top downwards, with outside in place of those that the image lacks.
func (m Images) column(which int, top image.Point, outside []float32) (pixels line) {
	for i := range pixels {
		pixels[i] = outside[:m.Channels]
		if p := top.Add(image.Pt(0, i)); p.In(image.Rectangle{Max: m.Size}) {
			pixels[i] = m.Values[((which*m.Size.Y+p.Y)*m.Size.X+p.X)*m.Channels:][:m.Channels]
		}
	}
	return pixels
}

var patchBuffers = sync.Pool{New: func() any { return new([2]buffer) }}

// ConvolveRelu writes max(convolution of in + bias, 0) to out, which is of in's size.
func (f *Filters) ConvolveRelu(out, in Images, bias []float32) {
	patches := len(in.Values) / (in.Size.X * in.Size.Y * in.Channels) * ceilDiv(in.Size.X, patchStep) * ceilDiv(in.Size.Y, patchStep)
	// A block of patches stays in the cache, unless the weights are so many that fetching them again costs more.
	block := ceilDiv(ceilDiv(patches, ceilDiv(patches, max(36, in.Channels/2))), tileRows) * tileRows
	// The extra cache line keeps the cells' planes from sharing cache sets.
	inPlane, outPlane, most := block*in.Channels+16, block*out.Channels+16, max(in.Channels, out.Channels)
	buffers := patchBuffers.Get().(*[2]buffer)
	defer patchBuffers.Put(buffers)
	buffers[0].resize(patchCells * inPlane)
	buffers[1].resize(patchCells * outPlane)
	factors, products := buffers[0].floats(0), buffers[1].floats(0)
	half, zeros, unused := make([]float32, patchCells*most), make([]float32, most), make([]float32, most)

	for first := 0; first < patches; first += block {
		count := min(block, patches-first)
		for i := range count {
			which, corner := in.patch(first + i)
			for x := range patchSide {
				transformPixels(lineOf(half[x*most:], patchSide*most, in.Channels), in.column(which, corner.Add(image.Pt(x-1, -1)), zeros))
			}
			for y := range patchSide {
				transformPixels(lineOf(factors[y*patchSide*inPlane+i*in.Channels:], inPlane, in.Channels), lineOf(half[y*patchSide*most:], most, in.Channels))
			}
		}
		for cell := range f {
			var initial []float32
			if cell == patchSide+1 { // the one cell that every output takes once
				initial = bias
			}
			f[cell].multiply(products[cell*outPlane:][:count*out.Channels], strided{initial, 0}, buffers[0].pairs[cell*inPlane:], in.Channels, 1)
		}
		for i := range count {
			which, corner := out.patch(first + i)
			for y := range patchSide {
				transformBack(lineOf(half[y*patchSide*most:], most, out.Channels), lineOf(products[y*patchSide*outPlane+i*out.Channels:], outPlane, out.Channels), negativeInfinity)
			}
			for x := range patchStep {
				transformBack(out.column(which, corner.Add(image.Pt(x, 0)), unused), lineOf(half[x*most:], patchSide*most, out.Channels), 0)
			}
		}
	}
}

// transformTaps is the paper's G.
func transformTaps(to line, g0, g1, g2 []float32) {
	half, quarter, sixth, minusSixth := splat(1./2), splat(1./4), splat(1./6), splat(-1./6)
	for i := 0; i < len(to[0]); i += Lanes {
		a, b, c := load(g0, i), load(g1, i), load(g2, i)
		ends, tilted, middle := a.Add(c), a.MulAdd(quarter, c), b.Mul(half)
		a.Mul(quarter).StoreArray(at(to[0], i))
		ends.Add(b).Mul(minusSixth).StoreArray(at(to[1], i))
		ends.Sub(b).Mul(minusSixth).StoreArray(at(to[2], i))
		tilted.Add(middle).Mul(sixth).StoreArray(at(to[3], i))
		tilted.Sub(middle).Mul(sixth).StoreArray(at(to[4], i))
		c.StoreArray(at(to[5], i))
	}
	archsimd.ClearAVXUpperBits()
}

// transformPixels is the paper's Bᵀ.
func transformPixels(to, from line) {
	four, minusFour, minusFive := splat(4), splat(-4), splat(-5)
	for i := 0; i < len(to[0]); i += Lanes {
		d1, d2, d3, d4 := load(from[1], i), load(from[2], i), load(from[3], i), load(from[4], i)
		load(from[0], i).MulAdd(four, d2.MulAdd(minusFive, d4)).StoreArray(at(to[0], i))
		even, odd := d2.MulAdd(minusFour, d4), d1.MulAdd(minusFour, d3)
		even.Add(odd).StoreArray(at(to[1], i))
		even.Sub(odd).StoreArray(at(to[2], i))
		even, odd = d4.Sub(d2), d3.Sub(d1)
		even.Add(odd.Add(odd)).StoreArray(at(to[3], i))
		even.Sub(odd.Add(odd)).StoreArray(at(to[4], i))
		d1.MulAdd(four, d3.MulAdd(minusFive, load(from[5], i))).StoreArray(at(to[5], i))
	}
	archsimd.ClearAVXUpperBits()
}

// transformBack is the paper's Aᵀ, which writes four pixels, none below floor.
func transformBack(to, from line, floor float32) {
	two, four, eight, floors := splat(2), splat(4), splat(8), splat(floor)
	for i := 0; i < len(to[0]); i += Lanes {
		m1, m2, m3, m4 := load(from[1], i), load(from[2], i), load(from[3], i), load(from[4], i)
		nearSum, nearGap, farSum, farGap := m1.Add(m2), m1.Sub(m2), m3.Add(m4), m3.Sub(m4)
		load(from[0], i).Add(nearSum).Add(farSum).Max(floors).StoreArray(at(to[0], i))
		farGap.MulAdd(two, nearGap).Max(floors).StoreArray(at(to[1], i))
		farSum.MulAdd(four, nearSum).Max(floors).StoreArray(at(to[2], i))
		farGap.MulAdd(eight, nearGap).Add(load(from[5], i)).Max(floors).StoreArray(at(to[3], i))
	}
	archsimd.ClearAVXUpperBits()
}
