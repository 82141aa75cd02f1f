package chart

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSummariesEqualAPlainScanAfterAnyTruncation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var values Values
		var plain []int
		for range 3 {
			keep := rapid.IntRange(0, len(plain)).Draw(t, "keep")
			values.Truncate(keep)
			plain = plain[:keep]
			for _, value := range rapid.SliceOfN(rapid.IntRange(-999, 999), 2*blockSize, 4*blockSize).Draw(t, "more") {
				values.Append(float64(value))
				plain = append(plain, value)
			}
		}
		from := rapid.IntRange(0, len(plain)-1).Draw(t, "from")
		part := plain[from:rapid.IntRange(from+1, len(plain)).Draw(t, "to")]
		want := summary{low: float32(slices.Min(part)), high: float32(slices.Max(part)), count: len(part)}
		for _, value := range part {
			want.sum += float64(value)
		}
		if got := values.summarise(from, from+len(part)); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}
