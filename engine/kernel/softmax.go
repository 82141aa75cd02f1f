//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"math"
	"simd/archsimd"
)

// Softmax follows a row of logits that come a strip at a time, as in Milakov and Gimelshein (2018). Strips have any length.
type Softmax struct {
	highest, sum float32 // the sum is of exp(logit - highest)
	begun        bool
}

// Add replaces a strip by exp(strip - shift), and returns that shift: the highest logit so far.
func (s *Softmax) Add(strip []float32) (shift float32) {
	body := strip[:len(strip)/Lanes*Lanes]
	var tail [Lanes]float32
	highest := splat(negativeInfinity)
	ragged := len(body) < len(strip)
	if ragged {
		highest.StoreArray(&tail)
		copy(tail[:], strip[len(body):])
		highest = load(tail[:], 0)
	}
	if s.begun {
		highest = highest.Max(splat(s.highest))
	}
	shifts := greatest(maxLanes(body, highest))
	sums := expLanes(body, shifts)
	if ragged {
		sums = sums.Add(expLanes(tail[:], shifts))
	}
	shift, sum := shifts.GetLo().GetElem(0), total(sums)
	archsimd.ClearAVXUpperBits()
	if ragged {
		copy(strip[len(body):], tail[:])
	}
	if s.begun {
		sum += s.sum * rescaling(s.highest, shift)
	}
	*s = Softmax{shift, sum, true}
	return shift
}

// rescaling turns exp(x - from) into exp(x - to).
func rescaling(from, to float32) float32 {
	switch {
	case from == to:
		return 1
	case from < to-30: // the products would be slow subnormal numbers, and count for nothing
		return 0
	}
	return float32(math.Exp(float64(from - to)))
}

// LogDenominator is what turns a logit into a log-probability, when taken from it.
func (s *Softmax) LogDenominator() float32 { return s.highest + float32(math.Log(float64(s.sum))) }

// Probabilities replaces what Add left of a strip, under that shift, by weight times its probabilities, plus offset.
func (s *Softmax) Probabilities(strip []float32, shift, weight, offset float32) {
	factor, body := weight/s.sum*rescaling(shift, s.highest), len(strip)/Lanes*Lanes
	factors, offsets := splat(factor), splat(offset)
	for i := 0; i < body; i += Lanes {
		load(strip, i).MulAdd(factors, offsets).StoreArray(at(strip, i))
	}
	archsimd.ClearAVXUpperBits()
	for i := body; i < len(strip); i++ {
		strip[i] = strip[i]*factor + offset
	}
}

// KeepBest merges a strip of logits of any length, which starts at entry first, into the best entries so far that are
// not banned. Those are best first, and start at minus infinity.
func KeepBest(ids []int32, best, strip []float32, first int, banned []bool) {
	last := len(ids) - 1
	for start := 0; start < len(strip); start += Lanes {
		start = skipBelow(strip, start, best[last])
		for i := start; i < min(start+Lanes, len(strip)); i++ {
			if strip[i] > best[last] && !banned[first+i] {
				place := last
				for ; place > 0 && strip[i] > best[place-1]; place-- {
					ids[place], best[place] = ids[place-1], best[place-1]
				}
				ids[place], best[place] = int32(first+i), strip[i]
			}
		}
	}
}

// skipBelow returns where the first vector from start on with a value above floor begins, or else the row's tail.
func skipBelow(row []float32, start int, floor float32) int {
	floors := splat(floor)
	for start+4*Lanes <= len(row) && maxOfFour(row, start).Greater(floors).ToInt32x8().IsZero() {
		start += 4 * Lanes
	}
	for start+Lanes <= len(row) && load(row, start).Greater(floors).ToInt32x8().IsZero() {
		start += Lanes
	}
	archsimd.ClearAVXUpperBits()
	return start
}
