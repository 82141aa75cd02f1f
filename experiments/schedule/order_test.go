package schedule

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/run"
)

func TestLongestChainsComeFirstInAnyForest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runs := make([]run.Entry, rapid.IntRange(1, 30).Draw(t, "runs"))
		parents, followers := make([]int, len(runs)), map[string]int{}
		for i := range runs {
			runs[i].Dir = fmt.Sprintf("/runs/x/%d", i)
			if parents[i] = rapid.IntRange(-1, i-1).Draw(t, "parent"); parents[i] >= 0 {
				runs[i].Status.Parent = fmt.Sprintf("../%d", parents[i])
			}
			for at, steps := parents[i], 1; at >= 0; at, steps = parents[at], steps+1 {
				followers[runs[at].Dir] = max(followers[runs[at].Dir], steps)
			}
		}
		order, seen := longestChainsFirst(runs), map[string]bool{}
		for i, entry := range order {
			if slices.ContainsFunc(entry.Awaited(), func(dir string) bool { return !seen[dir] }) || i > 0 && followers[entry.Dir] > followers[order[i-1].Dir] {
				t.Fatalf("%s is out of place in %v", entry.Dir, names(order...))
			}
			seen[entry.Dir] = true
		}
		if len(seen) != len(runs) {
			t.Fatalf("%d of %d runs are in the order", len(seen), len(runs))
		}
	})
}
