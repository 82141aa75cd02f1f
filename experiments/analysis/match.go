package analysis

import (
	"math/bits"
	"slices"
)

// maxOrder is the longest n-gram that is compared.
const maxOrder = 4

// A gram is a run of words. Those that meet are of one length, so the unused places need no mark.
type gram [maxOrder]word

func gramAt(words []word, at, n int) (g gram) {
	copy(g[:], words[at:at+n])
	return g
}

// A matcher finds what two sentences share. Its zero value is ready, for one goroutine. It is a hash table of the
// reference's unused n-grams, chained through their positions plus 1, which is far quicker to refill than a map.
type matcher struct{ first, next []int32 }

// each calls visit with the start of every n-gram of output that reference has too. As in BLEU, an n-gram counts no
// more often than the reference has it, and the earliest are the ones that count.
func (m *matcher) each(reference, output []word, n int, visit func(at int)) {
	size := bits.Len(uint(2 * len(reference)))
	m.first, m.next = append(m.first[:0], make([]int32, 1<<size)...), m.next[:0]
	chain := func(words []word) *int32 {
		const goldenRatio = 0x9e3779b97f4a7c15
		var hash uint64
		for _, w := range words {
			hash = (hash + uint64(w) + 1) * goldenRatio
		}
		return &m.first[hash>>(64-size)]
	}
	for at := range len(reference) - n + 1 {
		link := chain(reference[at : at+n])
		m.next, *link = append(m.next, *link), int32(at+1)
	}
	for at := range len(output) - n + 1 {
		wanted := output[at : at+n]
		for link := chain(wanted); *link > 0; link = &m.next[*link-1] {
			if slices.Equal(reference[*link-1:][:n], wanted) {
				*link = m.next[*link-1]
				visit(at)
				break
			}
		}
	}
}

// count is how many words of output the reference has too.
func (m *matcher) count(reference, output []word) (matches int) {
	m.each(reference, output, 1, func(int) { matches++ })
	return matches
}
