//go:build goexperiment.simd && amd64 && !go1.28

package kernel

// A task's share of a wide product: with its packed factors, it stays in the second cache.
const (
	taskRows    = 384
	taskColumns = 4 * panelWidth
)

// Factor is float32 rows of the given Width, or the transpose of them.
type Factor struct {
	Values     []float32
	Width      int
	Transposed bool
}

func (f Factor) shape() (rows, columns int) {
	if f.Transposed {
		return f.Width, len(f.Values) / f.Width
	}
	return len(f.Values) / f.Width, f.Width
}

// stored returns a block of the factor as it lies in memory.
func (f Factor) stored(row, rows, column, columns int) matrix {
	if f.Transposed {
		row, rows, column, columns = column, columns, row, rows
	}
	return matrix{f.Values[row*f.Width+column:], rows, columns, f.Width}
}

// WideProduct is Out = Left·Right + Bias, for weights that are too large to keep a packed copy of. It falls into tasks
// that threads can share, and each packs what it reads.
type WideProduct struct {
	Out, Bias   []float32 // Bias may be nil
	Left, Right Factor
	Add         bool // to what Out holds, in place of a bias
	BF16        bool
}

// Tasks counts the tasks.
func (p *WideProduct) Tasks() int {
	rows, _ := p.Left.shape()
	_, columns := p.Right.shape()
	return ceilDiv(rows, taskRows) * ceilDiv(columns, taskColumns)
}

// Do computes one task's block of Out.
func (p *WideProduct) Do(task int) {
	allRows, depth := p.Left.shape()
	_, allColumns := p.Right.shape()
	down := ceilDiv(allRows, taskRows)
	height := ceilDiv(ceilDiv(allRows, down), tileRows) * tileRows
	row, column := task%down*height, task/down*taskColumns
	rows, columns := min(height, allRows-row), min(taskColumns, allColumns-column)
	if rows <= 0 {
		return
	}
	w := borrowWorkspace(!p.BF16)
	defer workspaces.Put(w)
	// Out's rows may be a power of two apart, and would then evict each other. So partial sums lie side by side.
	w.sums.resize(taskRows * taskColumns)
	out, sums := strided{p.Out[row*allColumns+column:], allColumns}, strided{w.sums.floats(0), taskColumns}
	var from strided
	if p.Add {
		from = out
	} else if p.Bias != nil {
		from.values = p.Bias[column:]
	}
	for k, step := 0, w.rows.valuesInPair()*depthBlock; k < depth; k += step {
		count, to := min(step, depth-k), sums
		if k+count == depth {
			to = out
		}
		if right := p.Right.stored(k, count, column, columns); p.Right.Transposed {
			w.right.packTransposed(right, &w.rows)
		} else {
			w.right.pack(right)
		}
		if left := p.Left.stored(row, rows, k, count); p.Left.Transposed {
			w.left.pack(left)
			for first := 0; first < rows; first += panelWidth {
				w.right.multiplyBlock(0, min(panelWidth, rows-first), to.from(first), from.from(first), w.left.pairs[first*w.left.depth:], 1, panelWidth)
			}
		} else {
			stride := w.rows.packRows(left)
			w.right.multiplyBlock(0, rows, to, from, w.rows.pairs, stride, 1)
		}
		from = sums
	}
}
