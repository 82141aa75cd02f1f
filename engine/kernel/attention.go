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
