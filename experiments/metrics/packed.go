package metrics

import (
	"math"
	"math/bits"
)

// together is how many resamples are summed in one pass over the statistics. It divides Resamples.
const together = 4

// packedStats holds statistics by column, for the bootstrap. A float64 adds whole numbers of 53 bits exactly, so
// counts whose sums need fewer share a column, and one product serves them all.
type packedStats struct {
	columns [][]float64 // each by sentence
	places  []place     // by statistic
}

type place struct {
	column, shift int
	bits          int // 0 if it is not a count, and so has the column to itself
}

func pack(s Stats) (p packedStats) {
	const exactBits = 53
	used := exactBits
	for k := range s.width {
		largest, whole := 0.0, true
		for i := range s.Len() {
			value := s.row(i)[k]
			largest, whole = max(largest, value), whole && value >= 0 && value == math.Trunc(value)
		}
		needed := max(bits.Len64(uint64(largest)*uint64(s.Len())), 1)
		if !whole || used+needed > exactBits {
			p.columns, used = append(p.columns, make([]float64, s.Len())), 0
		}
		at := place{len(p.columns) - 1, used, needed}
		if used += needed; !whole {
			at.bits, used = 0, exactBits
		}
		for i := range s.Len() {
			p.columns[at.column][i] += s.row(i)[k] * float64(uint64(1)<<at.shift)
		}
		p.places = append(p.places, at)
	}
	return p
}

// sums adds up the statistics for each resample, given how many turns each sentence has in it.
func (p packedStats) sums(turns [together][]float64) (sums [together][]float64) {
	const block = 512 // sentences, whose turns stay in the nearest cache for all the columns
	totals := make([][together]float64, len(p.columns))
	for from := 0; from < len(turns[0]); from += block {
		for c, column := range p.columns {
			dot4(&totals[c], column[from:min(from+block, len(column))], turns[0][from:], turns[1][from:], turns[2][from:], turns[3][from:])
		}
	}
	for r := range sums {
		sums[r] = make([]float64, len(p.places))
		for k, at := range p.places {
			if sums[r][k] = totals[at.column][r]; at.bits > 0 {
				sums[r][k] = float64(uint64(sums[r][k]) >> at.shift & (1<<at.bits - 1))
			}
		}
	}
	return sums
}

func dot4(totals *[together]float64, x, a, b, c, d []float64) {
	a, b, c, d = a[:len(x)], b[:len(x)], c[:len(x)], d[:len(x)]
	xa, xb, xc, xd := totals[0], totals[1], totals[2], totals[3]
	for i, value := range x {
		xa += value * a[i]
		xb += value * b[i]
		xc += value * c[i]
		xd += value * d[i]
	}
	*totals = [together]float64{xa, xb, xc, xd}
}
