package metrics

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPackedStatisticsSumAsPlainOnesDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.SampledFrom([]int{1, 2, 600}).Draw(t, "sentences")
		largest := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.5, 1, 255, 256, 1 << 16, 1 << 30}), 1, 12).Draw(t, "largest")
		stats := Stats{width: len(largest), values: slices.Repeat(largest, n)}
		clear(stats.row(n - 1)[:len(largest)/2])
		var turns [together][]float64
		draws := newDrawer()
		for r := range turns {
			turns[r] = make([]float64, n)
			draws.resample(turns[r])
		}
		clear(turns[0])
		turns[0][0] = float64(n) // the largest sums that there can be
		for r, got := range pack(stats).sums(turns) {
			want := make([]float64, stats.width)
			for i := range n {
				for k, value := range stats.row(i) {
					want[k] += value * turns[r][i]
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("resample %d sums to %v, not %v", r, got, want)
			}
		}
	})
}
