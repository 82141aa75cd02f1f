package analysis

import (
	"cmp"
	"slices"
)

// NGramRows is the most n-grams that are listed for a system, as in compare-mt.
const NGramRows = 50

// NGramList is the n-grams that one system of a pair gets right more often than the other, the most telling first.
type NGramList struct {
	System string     `json:"system"`
	Other  string     `json:"other"`
	Rows   []NGramRow `json:"rows"`
}

// NGramRow counts the times that an n-gram of the reference is in each output.
type NGramRow struct {
	NGram        string `json:"ngram"`
	Matches      int    `json:"matches"`
	OtherMatches int    `json:"other_matches"`
	// Share is (Matches + 1) / (Matches + OtherMatches + 2): smoothed, so that one lucky match does not come first.
	Share  float64 `json:"share"`
	Filter string  `json:"filter"`
}

type gramCount struct {
	gram        gram
	n           int
	mine, other int
}

func (g gramCount) share() float64 { return float64(g.mine+1) / float64(g.mine+g.other+2) }

func moreTelling(a, b gramCount) int {
	if order := cmp.Compare(b.share(), a.share()); order != 0 {
		return order
	}
	return cmp.Or(b.mine-a.mine, a.n-b.n, slices.Compare(a.gram[:], b.gram[:]))
}

// nGrams lists the baseline's n-grams, then the system's. It counts one order at a time, to hold a quarter of them.
func (c *Comparison) nGrams(pair Pair) []NGramList {
	sides := [2]System{c.Systems[pair.Baseline], c.Systems[pair.System]}
	var best [2][]gramCount
	var match matcher
	counts := map[gram][2]int32{}
	for n := 1; n <= maxOrder; n++ {
		clear(counts)
		for side, system := range sides {
			for i := range c.Len() {
				output := system.output.words(i)
				match.each(c.target().words(i), output, n, func(at int) {
					g := gramAt(output, at, n)
					count := counts[g]
					count[side]++
					counts[g] = count
				})
			}
		}
		for g, count := range counts {
			for side := range sides {
				if count[side] > count[1-side] {
					best[side] = keepBest(best[side], gramCount{g, n, int(count[side]), int(count[1-side])})
				}
			}
		}
	}
	lists := make([]NGramList, len(sides))
	for side, system := range sides {
		lists[side] = NGramList{system.Name, sides[1-side].Name, []NGramRow{}}
		for _, found := range best[side] {
			text := c.lexicon.join(found.gram[:found.n])
			lists[side].Rows = append(lists[side].Rows, NGramRow{text, found.mine, found.other, found.share(), "ngram=" + text})
		}
	}
	return lists
}

func keepBest(best []gramCount, next gramCount) []gramCount {
	if len(best) == NGramRows {
		if moreTelling(next, best[NGramRows-1]) > 0 {
			return best
		}
		best = best[:NGramRows-1]
	}
	at, _ := slices.BinarySearchFunc(best, next, moreTelling)
	return slices.Insert(best, at, next)
}
