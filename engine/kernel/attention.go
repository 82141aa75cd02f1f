//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"iter"
	"math"
	"simd/archsimd"
)

// Attention is multi-head attention over unpadded rows. Sentences are short and heads narrow, so a vector's lanes hold
// eight heads' weights for one query and one key, and the softmax needs no sum across lanes.
type Attention struct {
	Queries      []float32 // [queries, Width]
	KeysValues   []float32 // [keys, 2*Width]
	Visible      [][]int32 // per query, the rows of KeysValues that it sees
	Width, Heads int       // Width/Heads is a multiple of Lanes
	Cold         bool      // KeysValues were written long ago, as in a search, and have left the cache
	Mask         Mask
	Weights      []float32 // WeightCount values, written by Forward and read by Backward
}

// WeightCount is how long Weights must be.
func (a *Attention) WeightCount() int {
	pairs := 0
	for _, keys := range a.Visible {
		pairs += len(keys)
	}
	return pairs * ((a.Heads + Lanes - 1) / Lanes * Lanes)
}

// block is one query and up to eight of its heads.
type block struct {
	keys         []int32
	start, end   int // the heads' place among the queries
	column       int // and in a row of keys
	firstWeight  int
	weights, tmp []float32 // [keys, Lanes]
}

func (a *Attention) blocks() iter.Seq[*block] {
	return func(yield func(*block) bool) {
		span := a.Width / a.Heads * Lanes
		var b block
		for query, keys := range a.Visible {
			if a.Cold && query+1 < len(a.Visible) {
				a.fetch(a.Visible[query+1], keys)
			}
			count := len(keys) * Lanes
			if cap(b.tmp) < count {
				b.tmp = make([]float32, 2*count)
			}
			for b.column = 0; b.column < a.Width; b.column += span {
				b.keys, b.start = keys, query*a.Width+b.column
				b.end = b.start + min(span, a.Width-b.column)
				b.weights, b.tmp = a.Weights[b.firstWeight:b.firstWeight+count], b.tmp[:count]
				if !yield(&b) {
					return
				}
				b.firstWeight += count
			}
		}
	}
}

// fetch asks for all of a query's rows at once, unless the query before has them. Read in turn, each would be waited for.
func (a *Attention) fetch(rows, before []int32) {
	for i, row := range rows {
		if i >= len(before) || row != before[i] {
			prefetch(&a.KeysValues[int(row)*2*a.Width], 2*a.Width)
		}
	}
}

// dropped returns the block's weights after dropout.
func (a *Attention) dropped(b *block) []float32 {
	if !a.Mask.drops() {
		return b.weights
	}
	a.Mask.apply(b.tmp, b.weights, b.firstWeight, 0)
	return b.tmp
}

func (a *Attention) shape() (heads, vector) {
	size := a.Width / a.Heads
	return heads{size: size, stride: 2 * a.Width}, splat(float32(1 / math.Sqrt(float64(size))))
}

// Forward writes the attended values to out, which is shaped like Queries.
func (a *Attention) Forward(out []float32) {
	h, scale := a.shape()
	for b := range a.blocks() {
		h.dots(b.weights, a.Queries[b.start:b.end], a.KeysValues[b.column:], b.keys)
		scaleLanes(b.weights, scale)
		sum := expLanes(b.weights, maxLanes(b.weights, load(b.weights, 0)))
		scaleLanes(b.weights, splat(1).Div(sum))
		h.gather(out[b.start:b.end], a.dropped(b), a.KeysValues[a.Width+b.column:], b.keys)
	}
	archsimd.ClearAVXUpperBits()
}

// Backward writes the gradients of Queries and KeysValues, given that of Forward's output.
func (a *Attention) Backward(queries, keysValues, gradient []float32) {
	h, scale := a.shape()
	clear(keysValues)
	for b := range a.blocks() {
		from, scores := gradient[b.start:b.end], b.tmp
		h.scatter(keysValues[a.Width+b.column:], b.keys, a.dropped(b), from)
		h.dots(scores, from, a.KeysValues[a.Width+b.column:], b.keys)
		if a.Mask.drops() {
			a.Mask.apply(scores, scores, b.firstWeight, noFloor)
		}
		var mean vector
		for i := 0; i < len(scores); i += Lanes {
			mean = load(scores, i).MulAdd(load(b.weights, i), mean)
		}
		for i := 0; i < len(scores); i += Lanes {
			load(scores, i).Sub(mean).Mul(load(b.weights, i)).Mul(scale).StoreArray(at(scores, i))
		}
		h.gather(queries[b.start:b.end], scores, a.KeysValues[b.column:], b.keys)
		h.scatter(keysValues[b.column:], b.keys, scores, a.Queries[b.start:b.end])
	}
	archsimd.ClearAVXUpperBits()
}

// heads works on up to eight heads of the given size, in the chosen rows of a table. Weights are [rows, Lanes].
type heads struct{ size, stride int }

// dots writes each head's dot product of x with each row. Lanes without a head repeat the last one.
func (h heads) dots(weights, x, table []float32, rows []int32) {
	last := len(x) - h.size
	o1, o2, o3, o4 := min(h.size, last), min(2*h.size, last), min(3*h.size, last), min(4*h.size, last)
	o5, o6 := min(5*h.size, last), min(6*h.size, last)
	for j, row := range rows {
		y := table[int(row)*h.stride:][:len(x)]
		var s0, s1, s2, s3, s4, s5, s6, s7 vector
		for i := 0; i < h.size; i += Lanes {
			s0 = load(x, i).MulAdd(load(y, i), s0)
			s1 = load(x, i+o1).MulAdd(load(y, i+o1), s1)
			s2 = load(x, i+o2).MulAdd(load(y, i+o2), s2)
			s3 = load(x, i+o3).MulAdd(load(y, i+o3), s3)
			s4 = load(x, i+o4).MulAdd(load(y, i+o4), s4)
			s5 = load(x, i+o5).MulAdd(load(y, i+o5), s5)
			s6 = load(x, i+o6).MulAdd(load(y, i+o6), s6)
			s7 = load(x, i+last).MulAdd(load(y, i+last), s7)
		}
		low := s0.ConcatAddPairsGrouped(s1).ConcatAddPairsGrouped(s2.ConcatAddPairsGrouped(s3))
		high := s4.ConcatAddPairsGrouped(s5).ConcatAddPairsGrouped(s6.ConcatAddPairsGrouped(s7))
		low.ConcatPermute128Scalars(0, 2, high).Add(low.ConcatPermute128Scalars(1, 3, high)).StoreArray(at(weights, j*Lanes))
	}
}

// gather writes the weighted sum of the rows to out. The sums stay in registers, and lanes without a head repeat the last one.
func (h heads) gather(out, weights, table []float32, rows []int32) {
	last := len(out) - h.size
	o1, o2, o3, o4 := min(h.size, last), min(2*h.size, last), min(3*h.size, last), min(4*h.size, last)
	o5, o6 := min(5*h.size, last), min(6*h.size, last)
	for i := 0; i < h.size; i += Lanes {
		var s0, s1, s2, s3, s4, s5, s6, s7 vector
		for j, row := range rows {
			y, w := table[int(row)*h.stride+i:][:len(out)-i], at(weights, j*Lanes)
			s0 = load(y, 0).MulAdd(splat(w[0]), s0)
			s1 = load(y, o1).MulAdd(splat(w[1]), s1)
			s2 = load(y, o2).MulAdd(splat(w[2]), s2)
			s3 = load(y, o3).MulAdd(splat(w[3]), s3)
			s4 = load(y, o4).MulAdd(splat(w[4]), s4)
			s5 = load(y, o5).MulAdd(splat(w[5]), s5)
			s6 = load(y, o6).MulAdd(splat(w[6]), s6)
			s7 = load(y, last).MulAdd(splat(w[7]), s7)
		}
		// Backwards, so that a head's own sum replaces those of the lanes that repeat it.
		s7.StoreArray(at(out, i+last))
		s6.StoreArray(at(out, i+o6))
		s5.StoreArray(at(out, i+o5))
		s4.StoreArray(at(out, i+o4))
		s3.StoreArray(at(out, i+o3))
		s2.StoreArray(at(out, i+o2))
		s1.StoreArray(at(out, i+o1))
		s0.StoreArray(at(out, i))
	}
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
