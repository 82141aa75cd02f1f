package corpus

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

func TestFillersAreTheTargetsWithTooManySources(t *testing.T) {
	targets := []string{"एक गाय", "एक बस", "दो पेड़", "हाँ"}
	rapid.Check(t, func(t *rapid.T) {
		var fillers Fillers
		sources, rows := map[string]map[int]bool{}, map[string]int{}
		for range rapid.IntRange(0, 40).Draw(t, "rows") {
			target, source := rapid.SampledFrom(targets).Draw(t, "target"), rapid.IntRange(1, 6).Draw(t, "source")
			written := rapid.SampledFrom([]string{"bus %d", "Bus %d.", " BUS  %d"}).Draw(t, "written")
			fillers.Add(Row{Source: fmt.Sprintf(written, source), Target: target})
			if rows[target]++; sources[target] == nil {
				sources[target] = map[int]bool{}
			}
			sources[target][source] = true
		}
		limit := rapid.IntRange(1, 6).Draw(t, "limit")
		isFiller, uncounted := fillers.Beyond(limit)
		for _, target := range targets {
			want := len(sources[target]) > limit && target != "हाँ"
			if isFiller(Row{Target: target}) != want {
				t.Fatalf("%s has %d sources, and the limit is %d", target, len(sources[target]), limit)
			} else if want {
				uncounted -= rows[target]
			}
		}
		if uncounted != 0 {
			t.Fatalf("the count of rows is out by %d", uncounted)
		}
	})
}
