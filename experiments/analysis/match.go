package analysis

// maxOrder is the longest n-gram that is compared.
const maxOrder = 4

// A gram is a run of words. Those that meet are of one length, so the unused places need no mark.
type gram [maxOrder]word

func gramAt(words []word, at, n int) (g gram) {
	copy(g[:], words[at:at+n])
	return g
}

// A matcher finds what two sentences share. Its zero value is ready, for one goroutine.
type matcher struct{ unused map[gram]int32 }

// each calls visit with the start of every n-gram of output that reference has too. As in BLEU, an n-gram counts no
// more often than the reference has it, and the earliest are the ones that count.
func (m *matcher) each(reference, output []word, n int, visit func(at int)) {
	const large = 1024 // a map that one long line has grown would be slow to clear ever after
	if m.unused == nil || len(m.unused) > large {
		m.unused = map[gram]int32{}
	}
	clear(m.unused)
	for at := range len(reference) - n + 1 {
		m.unused[gramAt(reference, at, n)]++
	}
	for at := range len(output) - n + 1 {
		if g := gramAt(output, at, n); m.unused[g] > 0 {
			m.unused[g]--
			visit(at)
		}
	}
}

// count is how many words of output the reference has too.
func (m *matcher) count(reference, output []word) (matches int) {
	m.each(reference, output, 1, func(int) { matches++ })
	return matches
}
