package tagging

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestF1CountsEachRowsSet(t *testing.T) {
	// Two right, of three guessed and five true.
	if got := F1([][]string{{"a", "a", "b"}, {"c"}, nil}, [][]string{{"a", "c", "c"}, {"c", "d"}, {"e"}}); got != 50 {
		t.Errorf("got %v", got)
	}
}

func TestNoFixedGuessBeatsTheCommonestTags(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tags := rapid.SliceOfN(rapid.StringMatching("[a-e]"), 0, 4)
		rows := rapid.SliceOf(tags).Draw(t, "rows")
		always := func(guess []string) float64 { return F1(slices.Repeat([][]string{guess}, len(rows)), rows) }
		if other := tags.Draw(t, "guess"); always(other) > always(Commonest(rows))+1e-9 {
			t.Fatalf("%v beats %v", other, Commonest(rows))
		}
	})
}
