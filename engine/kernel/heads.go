//go:build goexperiment.simd && amd64 && !go1.28

package kernel

// heads works on up to eight heads of the given size, in the chosen rows of a table. Weights are [rows, Lanes].
type heads struct{ size, stride int }

//go:noescape
func headDots(weights, x, table *float32, rows *int32, count, size, width, stride int)

//go:noescape
func headSums(out, weights, table *float32, rows *int32, count, size, width, stride int)

// dots writes each head's dot product of x with each row. Lanes without a head repeat the last one.
func (h heads) dots(weights, x, table []float32, rows []int32) {
	headDots(&weights[0], &x[0], &table[0], &rows[0], len(rows), h.size, len(x), h.stride)
}

// gather writes the weighted sum of the rows to out.
func (h heads) gather(out, weights, table []float32, rows []int32) {
	headSums(&out[0], &weights[0], &table[0], &rows[0], len(rows), h.size, len(out), h.stride)
}

// scatter adds x, weighted, to each row.
func (h heads) scatter(table []float32, rows []int32, weights, x []float32) {
	for j, row := range rows {
		y, w := table[int(row)*h.stride:][:len(x)], at(weights, j*Lanes)
		for head, i := 0, 0; i < len(x); head++ {
			weight, end := splat(w[head%Lanes]), i+h.size
			for ; i+2*Lanes <= end; i += 2 * Lanes {
				load(x, i).MulAdd(weight, load(y, i)).StoreArray(at(y, i))
				load(x, i+Lanes).MulAdd(weight, load(y, i+Lanes)).StoreArray(at(y, i+Lanes))
			}
			if i < end {
				load(x, i).MulAdd(weight, load(y, i)).StoreArray(at(y, i))
				i = end
			}
		}
	}
}
