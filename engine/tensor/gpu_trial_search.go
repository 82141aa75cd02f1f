package tensor

import (
	"cmp"
	"fmt"
	"slices"
)

// trialSearch holds each step of a search that stays on the GPU to a full pass over the hypotheses that should be alive.
// It ranks them by the GPU's own numbers, so that a near-tie cannot fail it.
func trialSearch(s *Scope, table *Parameter, keys, output Affine, heads int) {
	const size, steps, count, rows = 2, 4, 3, 4
	type hypothesis struct {
		pieces []int32
		total  float64
	}
	banned := slices.Repeat([][]bool{make([]bool, table.Shape[0])}, rows)
	fullPass := func(pieces []int32) ([]int32, []float32) {
		var all Layout
		all.Add(1, []int32{0, 1, 2, 3}[:len(pieces)])
		x := s.Embed(Lookup{Table: table, Rows: pieces, Scale: 1})
		return x.Rows(len(pieces)-1, 1).Attend(x.Linear(keys), &all, heads, 0).Likeliest(output, banned[:1], count, true)
	}
	living := [][]hypothesis{{{pieces: []int32{3}}}, {{pieces: []int32{9}}}}
	beams, cache := s.NewBeams(size, steps, []int32{3, 9}, make([][]int32, len(living))), s.Zeros(steps*rows, keys.Weight.Shape[0])
	likeliest, _ := fullPass(living[0][0].pieces)
	end := likeliest[0] // so that one hypothesis does end
	for step := range steps {
		ids, got := beams.Advance(func() (Tensor, Affine) {
			x, own := s.Embed(Lookup{Table: table, Chosen: beams, Scale: 1}), beams.Extend(step*rows)
			cache.SetRows(step*rows, x.Linear(keys))
			return x.Attend(cache, &own, heads, 0), output
		}, banned, count, end)()
		for sentence, hypotheses := range living {
			var next []hypothesis
			for i, h := range hypotheses {
				first := (sentence*size + i) * count
				if _, want := fullPass(h.pieces); !(RelativeError(got[first:], want) <= 1e-3) {
					check(fmt.Errorf("a trial's search gave %v at step %d, and not %v", got[first:][:count], step, want))
				}
				for j := first; j < first+count; j++ {
					next = append(next, hypothesis{append(slices.Clone(h.pieces), ids[j]), h.total + float64(got[j])})
				}
			}
			next = slices.DeleteFunc(next, func(h hypothesis) bool { return h.pieces[step+1] == end })
			slices.SortStableFunc(next, func(a, b hypothesis) int { return cmp.Compare(b.total, a.total) })
			living[sentence] = next[:min(size, len(next))]
		}
	}
}
