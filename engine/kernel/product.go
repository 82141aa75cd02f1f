//go:build goexperiment.simd && amd64 && !go1.27

package kernel

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The products here round their factors to bf16 and sum in float32. libtorch's cannot add into a float32 result, pack
// the weights again on every call, and compile a kernel for every new row count, which unpadded batches always have.

const (
	tileRows   = 6   // a tile of the result fills the registers
	panelWidth = 64  // columns of a tile
	depthBlock = 128 // pairs of a panel that stay in the nearest cache
)

// HasBF16 reports whether this CPU runs the products.
func HasBF16() bool { return cpu.X86.HasAVX512BF16 && cpu.X86.HasAVX512BW }

// pair is two bf16 values that are neighbours along the dimension summed over.
type pair = uint32

//go:noescape
func multiplyTile(out *float32, outStride int, initial *float32, initialStride int,
	left *pair, rowStride, depthStride int, panel *pair, depth, rows int, columns uint64)

//go:noescape
func pairAlong(dst *pair, src *float32, count int)

//go:noescape
func pairAcross(dst *pair, panelStride int, upper, lower *float32, count int)

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// buffer is packed pairs that start on a cache line, with room for a tile to read past their end.
type buffer struct{ memory, pairs []pair }

func (b *buffer) resize(count int) {
	const line = 16
	if len(b.memory) < count+2*line {
		b.memory = make([]pair, count+count/8+2*line)
	}
	b.pairs = b.memory[-int(uintptr(unsafe.Pointer(&b.memory[0]))/4)&(line-1):]
}

// packRows lays src out as [rows, width/2] and returns a row's length.
func (b *buffer) packRows(src []float32, width int) int {
	rows, depth := len(src)/width, ceilDiv(width, 32)*16
	b.resize((rows + tileRows) * depth)
	for row := range rows {
		pairAlong(&b.pairs[row*depth], &src[row*width], width)
	}
	return depth
}

// panels is a right factor, laid out as [columns/panelWidth, depth, panelWidth].
type panels struct {
	buffer
	depth, columns int
}

func (p *panels) reshape(inner, columns int) {
	p.depth, p.columns = ceilDiv(inner, 2), columns
	p.resize(ceilDiv(columns, panelWidth) * p.depth * panelWidth)
}

func (p *panels) pack(src []float32, columns int) {
	rows := len(src) / columns
	p.reshape(rows, columns)
	for row := 0; row+1 < rows; row += 2 {
		pairAcross(&p.pairs[row/2*panelWidth], p.depth*panelWidth, &src[row*columns], &src[(row+1)*columns], columns)
	}
	if last := rows - 1; last%2 == 0 {
		pairAcross(&p.pairs[last/2*panelWidth], p.depth*panelWidth, &src[last*columns], nil, columns)
	}
}

func (p *panels) packTransposed(src []float32, width int, scratch *buffer) {
	p.reshape(width, len(src)/width)
	for first := 0; first < p.columns; first += panelWidth {
		count := min(panelWidth, p.columns-first)
		stride := scratch.packRows(src[first*width:(first+count)*width], width)
		for k := range p.depth {
			line := p.pairs[first*p.depth+k*panelWidth:][:count]
			for column := range line {
				line[column] = scratch.pairs[column*stride+k]
			}
		}
	}
}

var noBias [panelWidth]float32

// multiply writes initial + left·p to out. initial is nil for zeros, and a stride of 0 repeats its one row.
func (p *panels) multiply(out, initial []float32, initialStride int, left []pair, rowStride, depthStride int) {
	rows := len(out) / p.columns
	for k := 0; k < p.depth; k += depthBlock {
		for column := 0; column < p.columns; column += panelWidth {
			columns := ^uint64(0) >> max(0, column+panelWidth-p.columns)
			for row := 0; row < rows; row += tileRows {
				from := &noBias[0]
				if initial != nil {
					from = &initial[row*initialStride+column]
				}
				multiplyTile(&out[row*p.columns+column], p.columns, from, initialStride,
					&left[row*rowStride+k*depthStride], rowStride, depthStride,
					&p.pairs[column*p.depth+k*panelWidth], min(depthBlock, p.depth-k), min(tileRows, rows-row), columns)
			}
		}
		initial, initialStride = out, p.columns
	}
}

type workspace struct {
	rows        buffer
	left, right panels
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Matrix is the weights of a linear layer, [outputs, inputs], packed for its products.
type Matrix struct {
	forward, backward panels
}

// Pack reads the weights. Without training, only Project may be used.
func (m *Matrix) Pack(weights []float32, inputs int, training bool) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	m.forward.packTransposed(weights, inputs, &w.rows)
	if training {
		m.backward.pack(weights, inputs)
	}
}

// Project writes x·weightsᵀ + bias to out.
func (m *Matrix) Project(out, x, bias []float32) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	rows := len(out) / m.forward.columns
	stride := w.rows.packRows(x, len(x)/rows)
	m.forward.multiply(out, bias[:m.forward.columns], 0, w.rows.pairs, stride, 1)
}

// ProjectBackward writes gradient·weights to xGradient, and adds gradientᵀ·x to weightGradient.
func (m *Matrix) ProjectBackward(xGradient, weightGradient, gradient, x []float32) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	outputs, inputs := m.forward.columns, m.backward.columns
	stride := w.rows.packRows(gradient, outputs)
	m.backward.multiply(xGradient[:len(x)], nil, 0, w.rows.pairs, stride, 1)

	// A panel of gradient, read down its columns, is 64 rows of the transpose.
	w.left.pack(gradient, outputs)
	w.right.pack(x, inputs)
	for first := 0; first < outputs; first += panelWidth {
		out := weightGradient[first*inputs : min(first+panelWidth, outputs)*inputs]
		w.right.multiply(out, out, inputs, w.left.pairs[first*w.left.depth:], 1, panelWidth)
	}
}
