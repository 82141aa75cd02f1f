package corpus

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
)

// Fillers finds targets that stand beside many different sources, as a cell dragged down a spreadsheet does.
// It holds 16 bytes a row.
type Fillers struct {
	pairs []hashedPair
}

type hashedPair struct{ target, source uint64 }

var fillerSeed = maphash.MakeSeed()

// wording is the same for sentences that differ only in letter case, punctuation and spacing.
func wording(sentence string) uint64 {
	return maphash.String(fillerSeed, strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, sentence))
}

// Add counts a row. A target of one word is never a filler, since "yes" rightly translates many sentences.
func (f *Fillers) Add(row Row) {
	if strings.Contains(strings.TrimSpace(row.Target), " ") {
		f.pairs = append(f.pairs, hashedPair{maphash.String(fillerSeed, row.Target), wording(row.Source)})
	}
}

// Beyond returns a test of whether a row's target has more than so many different sources, and how many rows added do.
func (f *Fillers) Beyond(sources int) (isFiller func(Row) bool, rows int) {
	slices.SortFunc(f.pairs, func(a, b hashedPair) int {
		return cmp.Or(cmp.Compare(a.target, b.target), cmp.Compare(a.source, b.source))
	})
	targets := map[uint64]bool{}
	for rest := f.pairs; len(rest) > 0; {
		sharing, different := 1, 1
		for ; sharing < len(rest) && rest[sharing].target == rest[0].target; sharing++ {
			if rest[sharing] != rest[sharing-1] {
				different++
			}
		}
		if different > sources {
			targets[rest[0].target], rows = true, rows+sharing
		}
		rest = rest[sharing:]
	}
	return func(row Row) bool { return targets[maphash.String(fillerSeed, row.Target)] }, rows
}
