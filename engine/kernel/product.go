//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"sync"
	"unsafe"
)

// The products here sum in float32, and may round their factors to bf16. libtorch's pack the weights again on every call.
// In bf16 they also cannot add into a float32 result, and compile a kernel for every new row count, which unpadded batches always have.

const depthBlock = 128 // pairs of a panel that stay in the nearest cache

// pair is two bf16 values that are neighbours along the dimension summed over.
type pair = uint32

// prefetch brings count values into the second cache. They need not exist.
//
//go:noescape
func prefetch(first *float32, count int)

//go:noescape
func pairAlong(dst *pair, src *float32, count, ahead int)

//go:noescape
func pairAcross(dst *pair, panelStride int, upper, lower *float32, count int)

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// buffer is packed pairs that start on a cache line, with room for a tile to read past their end.
type buffer struct {
	memory, pairs []pair
	unrounded     bool // a float32 stands in place of each pair
}

// valuesInPair is 1 if they are unrounded.
func (b *buffer) valuesInPair() int {
	if b.unrounded {
		return 1
	}
	return 2
}

// floats is an unrounded buffer's values, from one on.
func (b *buffer) floats(first int) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&b.pairs[first])), len(b.pairs)-first)
}

func (b *buffer) resize(count int) {
	const line = 16
	if len(b.memory) < count+2*line {
		b.memory = make([]pair, count+2*line+min(count, len(b.memory))/8)
	}
	b.pairs = b.memory[-int(uintptr(unsafe.Pointer(&b.memory[0]))/4)&(line-1):]
}

// matrix is float32 rows that lie stride apart.
type matrix struct {
	values                []float32
	rows, columns, stride int
}

func (m matrix) row(i int) []float32 { return m.values[i*m.stride:][:m.columns] }

// packRows lays src out as rows of pairs, and returns a row's length.
func (b *buffer) packRows(src matrix) int {
	depth := ceilDiv(src.columns, 16*b.valuesInPair()) * 16
	b.resize((src.rows + Lanes) * depth)
	for row := range src.rows {
		if b.unrounded {
			copy(b.floats(row*depth), src.row(row))
		} else {
			pairAlong(&b.pairs[row*depth], &src.row(row)[0], src.columns, 4*src.stride)
		}
	}
	return depth
}

// asLeft gives use the rows of src as left factors, in one or two parts. Unrounded rows are read where they lie, but for
// those of a last tile, which reads past them.
func (b *buffer) asLeft(src matrix, use func(first, end int, left []pair, stride int)) {
	first := 0
	if b.unrounded && src.rows >= tileRows {
		first = src.rows / tileRows * tileRows
		use(0, first, unsafe.Slice((*pair)(unsafe.Pointer(&src.values[0])), len(src.values)), src.stride)
	}
	if first < src.rows {
		stride := b.packRows(matrix{src.values[first*src.stride:], src.rows - first, src.columns, src.stride})
		use(first, src.rows, b.pairs, stride)
	}
}

// panels is a right factor, laid out as [columns/panelWidth, depth, panelWidth].
type panels struct {
	buffer
	depth, columns int
}

func (p *panels) reshape(inner, columns int) {
	p.depth, p.columns = ceilDiv(inner, p.valuesInPair()), columns
	p.resize((ceilDiv(columns, panelWidth)*p.depth + Lanes) * panelWidth)
}

func (p *panels) pack(src matrix) {
	p.reshape(src.rows, src.columns)
	if p.unrounded {
		for row := range src.rows {
			for first := 0; first < src.columns; first += panelWidth {
				copy(p.floats(first*p.depth + row*panelWidth)[:panelWidth], src.row(row)[first:])
			}
		}
		return
	}
	for row := 0; row < src.rows; row += 2 {
		var lower *float32
		if row+1 < src.rows {
			lower = &src.row(row + 1)[0]
		}
		pairAcross(&p.pairs[row/2*panelWidth], p.depth*panelWidth, &src.row(row)[0], lower, src.columns)
	}
}

func (p *panels) packTransposed(src matrix, scratch *buffer) {
	p.reshape(src.columns, src.rows)
	for first := 0; first < p.columns; first += panelWidth {
		count := min(panelWidth, p.columns-first)
		stride := scratch.packRows(matrix{src.values[first*src.stride:], count, src.columns, src.stride})
		// The last lines spill into the next panel, which is written later.
		for column := 0; column < count; column += Lanes {
			transpose(p.pairs[first*p.depth+column:], scratch.pairs[column*stride:], stride, p.depth)
		}
	}
}

// part is count columns from first on, which starts a panel.
func (p *panels) part(first, count int) *panels {
	return &panels{buffer{pairs: p.pairs[first*p.depth:], unrounded: p.unrounded}, p.depth, count}
}

var noBias [panelWidth]float32

// strided is rows that lie stride apart. With no values they are zeros, and a stride of 0 repeats one row.
type strided struct {
	values []float32
	stride int
}

func (s strided) from(row int) strided { return strided{s.values[row*s.stride:], s.stride} }

// multiply writes initial + left·p to out.
func (p *panels) multiply(out []float32, initial strided, left []pair, rowStride, depthStride int) {
	sums := strided{out, p.columns}
	for k := 0; k < p.depth; k += depthBlock {
		p.multiplyBlock(k, len(out)/p.columns, sums, initial, left[k*depthStride:], rowStride, depthStride)
		initial = sums
	}
}

// multiplyBlock is multiply over the depthBlock pairs of p from k on.
func (p *panels) multiplyBlock(k, rows int, out, initial strided, left []pair, rowStride, depthStride int) {
	depth := min(depthBlock, p.depth-k)
	for column := 0; column < p.columns; column += panelWidth {
		panel, columns := p.pairs[column*p.depth+k*panelWidth:], min(panelWidth, p.columns-column)
		for row, tile := 0, 0; row < rows; row, tile = row+tileRows, tile+1 {
			to, from, count := out.values[row*out.stride+column:], noBias[:], min(tileRows, rows-row)
			if initial.values != nil {
				from = initial.values[row*initial.stride+column:]
			}
			// Weights come from memory, so each of the first four tiles fetches a quarter of the next panel.
			ahead := p.depth*panelWidth + min(tile, 3)*depth*panelWidth/4
			if HasAVX512() {
				multiplyTile(&to[0], out.stride, &from[0], initial.stride, &left[row*rowStride], rowStride, depthStride,
					&panel[0], depth, count, ^uint64(0)>>(panelWidth-columns), ahead, p.unrounded)
			} else {
				multiplyTileAVX2(strided{to, out.stride}, strided{from, initial.stride}, &left[row*rowStride], rowStride, depthStride,
					panel, depth, count, columns, ahead)
			}
		}
	}
}

type workspace struct {
	rows, sums  buffer
	left, right panels
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrowWorkspace(unrounded bool) *workspace {
	w := workspaces.Get().(*workspace)
	w.rows.unrounded, w.left.unrounded, w.right.unrounded = unrounded, unrounded, unrounded
	return w
}

// Matrix is the weights of a linear layer, [outputs, inputs], packed for its products.
type Matrix struct {
	forward, backward panels
}

// Pack reads the weights. Without training, only Project may be used.
func (m *Matrix) Pack(weights []float32, inputs int, bf16, training bool) {
	m.forward.unrounded, m.backward.unrounded = !bf16, !bf16
	w := borrowWorkspace(m.forward.unrounded)
	defer workspaces.Put(w)
	all := matrix{weights, len(weights) / inputs, inputs, inputs}
	m.forward.packTransposed(all, &w.rows)
	if training {
		m.backward.pack(all)
	}
}

// Project writes x·weightsᵀ + bias to out.
func (m *Matrix) Project(out, x, bias []float32) {
	w := borrowWorkspace(m.forward.unrounded)
	defer workspaces.Put(w)
	outputs := m.forward.columns
	rows := len(out) / outputs
	w.rows.asLeft(matrix{x, rows, len(x) / rows, len(x) / rows}, func(first, end int, left []pair, stride int) {
		m.forward.multiply(out[first*outputs:end*outputs], strided{bias[:outputs], 0}, left, stride, 1)
	})
}

// ProjectStrips is Project for rows that are too wide for the cache. For each strip of columns it calls use, with the
// first of them and a function that writes them, as [rows, at most width]. The width is a multiple of 64.
func (m *Matrix) ProjectStrips(x, bias []float32, rows, width int, use func(first int, write func(strip []float32))) {
	w := borrowWorkspace(m.forward.unrounded)
	defer workspaces.Put(w)
	stride, first := w.rows.packRows(matrix{x, rows, len(x) / rows, len(x) / rows}), 0
	write := func(strip []float32) {
		m.forward.part(first, len(strip)/rows).multiply(strip, strided{bias[first:], 0}, w.rows.pairs, stride, 1)
	}
	for ; first < m.forward.columns; first += width {
		use(first, write)
	}
}

// StripWidth is how many columns of the gradient ProjectBackward takes at a time.
func (m *Matrix) StripWidth() int { return m.forward.valuesInPair() * depthBlock }

// ProjectBackward writes gradient·weights to xGradient, and adds to the gradients of the weights and the bias.
// gradient gives the strip that starts at a column, and how far apart its rows are.
func (m *Matrix) ProjectBackward(xGradient, weightGradient, biasGradient, x []float32, gradient func(first int) ([]float32, int)) {
	w := borrowWorkspace(m.forward.unrounded)
	defer workspaces.Put(w)
	outputs, inputs := m.forward.columns, m.backward.columns
	rows := len(x) / inputs
	w.right.pack(matrix{x, rows, inputs, inputs})
	inPair := w.rows.valuesInPair()
	// A strip of gradient serves all three while it is in the cache.
	for start := 0; start < outputs; start += m.StripWidth() {
		strip := matrix{rows: rows, columns: min(m.StripWidth(), outputs-start)}
		strip.values, strip.stride = gradient(start)
		w.left.pack(strip)
		AddRows(biasGradient[start:][:strip.columns], strip.values, strip.stride)
		w.rows.asLeft(strip, func(first, end int, left []pair, stride int) {
			out := strided{xGradient[first*inputs:], inputs}
			sumSoFar := out
			if start == 0 {
				sumSoFar = strided{}
			}
			m.backward.multiplyBlock(start/inPair, end-first, out, sumSoFar, left, stride, 1)
		})
		// A panel of the strip, read down its columns, is 64 rows of its transpose.
		for first := 0; first < strip.columns; first += panelWidth {
			out := weightGradient[(start+first)*inputs:][:min(panelWidth, strip.columns-first)*inputs]
			w.right.multiply(out, strided{out, inputs}, w.left.pairs[first*w.left.depth:], 1, panelWidth)
		}
	}
}
