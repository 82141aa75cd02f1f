package schedule

import (
	"cmp"
	"slices"

	"anuvad/experiments/run"
)

// longestChainsFirst orders runs so that the last to finish ends early: by the number of phases that must follow each,
// then by how many runs wait for it, then as planned. Parents come before their children, in runs and in the result.
func longestChainsFirst(runs []run.Entry) []run.Entry {
	depth, waiting := map[string]int{}, map[string]int{}
	for _, entry := range slices.Backward(runs) {
		for _, parent := range entry.Awaited() {
			depth[parent] = max(depth[parent], depth[entry.Dir]+1)
			waiting[parent] += waiting[entry.Dir] + 1
		}
	}
	return slices.SortedStableFunc(slices.Values(runs), func(a, b run.Entry) int {
		return cmp.Or(depth[b.Dir]-depth[a.Dir], waiting[b.Dir]-waiting[a.Dir])
	})
}
