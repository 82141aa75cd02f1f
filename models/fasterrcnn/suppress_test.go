package fasterrcnn

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyABetterKeptBoxOfItsClassSuppressesOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var candidates []candidate
		for i, b := range rapid.SliceOfN(boxesWithin(1, 1), 0, 30).Draw(t, "boxes") {
			candidates = append(candidates, candidate{b, rapid.IntRange(0, 1).Draw(t, "class"), float64(i * 7 % 31)})
		}
		sortBestFirst(candidates)
		kept := suppress(candidates, 0.5, len(candidates))
		for _, c := range candidates {
			beaten := slices.ContainsFunc(kept, func(k candidate) bool { return k.score > c.score && k.class == c.class && c.overlap(k.box) > 0.5 })
			if beaten == slices.Contains(kept, c) {
				t.Fatalf("%v is beaten: %v, and kept are %v", c, beaten, kept)
			}
		}
		count := rapid.IntRange(0, len(kept)).Draw(t, "count")
		if few := suppress(candidates, 0.5, count); !slices.Equal(few, kept[:count]) {
			t.Fatalf("the best %d are %v, of %v", count, few, kept)
		}
	})
}
