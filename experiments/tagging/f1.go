package tagging

import (
	"cmp"
	"maps"
	"slices"
)

func distinct(tags []string) []string { return slices.Compact(slices.Sorted(slices.Values(tags))) }

// F1 scores guessed tags against the true ones, from 0 to 100, over all rows together. A row's tags count once each.
func F1(guessed, truth [][]string) float64 {
	right, all := 0, 0
	for i := range truth {
		guesses, own := distinct(guessed[i]), distinct(truth[i])
		all += len(guesses) + len(own)
		for _, tag := range guesses {
			if slices.Contains(own, tag) {
				right++
			}
		}
	}
	return 200 * float64(right) / float64(max(all, 1))
}

// Commonest is the guess that, given for every row, has the best F1 on rows: their commonest tags, as many as help.
func Commonest(rows [][]string) []string {
	counts, all := map[string]int{}, 0
	for _, row := range rows {
		for _, tag := range distinct(row) {
			counts[tag]++
			all++
		}
	}
	tags := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	taken, right, best := 0, 0, 0.0
	for i, tag := range tags {
		right += counts[tag]
		if score := float64(right) / float64(all+(i+1)*len(rows)); score > best {
			taken, best = i+1, score
		}
	}
	return tags[:taken]
}
