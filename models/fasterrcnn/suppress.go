package fasterrcnn

import (
	"cmp"
	"slices"
)

type candidate struct {
	box
	class int
	score float64
}

func sortBestFirst(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
}

// suppress is non-maximum suppression of candidates that are sorted best first. It keeps each unless it overlaps a kept
// one of its class by more than mostOverlap, until it has count.
func suppress(candidates []candidate, mostOverlap float64, count int) (kept []candidate) {
	for _, c := range candidates {
		if len(kept) == count {
			break
		}
		if !slices.ContainsFunc(kept, func(better candidate) bool { return better.class == c.class && better.overlap(c.box) > mostOverlap }) {
			kept = append(kept, c)
		}
	}
	return kept
}
