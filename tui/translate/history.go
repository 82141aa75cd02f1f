package translate

import (
	"cmp"
	"slices"
)

// entry is a sentence with the object tags that go with it, between commas.
type entry struct{ text, tags string }

// history is the sentences that the user has finished typing.
type history struct {
	entries []entry // latest first

	// While the user steps through them:
	depth int   // 0 is the draft, 1 the latest sentence
	draft entry // what the inputs held before
}

func (h *history) add(e entry) {
	if e.text != "" {
		h.entries = slices.Insert(slices.DeleteFunc(h.entries, func(old entry) bool { return old.text == e.text }), 0, e)
	}
	h.stopRecalling()
}

func (h *history) stopRecalling() { h.depth = 0 }

// exampleSource is whose dev sentences are offered: only a run that reads tags knows theirs.
func (m *Model) exampleSource() *translator { return cmp.Or(m.tagReader(), m.focus()) }

// recallable is the history followed by some dev sentences, so that there is something to try from the start.
func (m *Model) recallable() []entry {
	entries, from := slices.Clone(m.history.entries), m.exampleSource()
	direction, _ := from.directionFor(m.chosenDirection())
	for _, example := range from.examples {
		if example.direction == direction.String() && !slices.Contains(entries, example.entry) {
			entries = append(entries, example.entry)
		}
	}
	return entries
}

// stepHistory goes back for 1 and forward for -1.
func (m *Model) stepHistory(by int) {
	h := &m.history
	if h.depth == 0 {
		h.draft = entry{m.input.Text(), m.tagInput.Text()}
	}
	entries := append([]entry{h.draft}, m.recallable()...)
	if depth := h.depth + by; depth >= 0 && depth < len(entries) {
		h.depth = depth
		m.recall(entries[depth])
	}
}

func (m *Model) searchHistory() {
	entries := m.recallable()
	var sentences []string
	for _, e := range entries {
		sentences = append(sentences, e.text)
	}
	m.host.Pick("History", sentences, 0, func(i int) {
		m.typeSentence()
		m.recall(entries[i])
	})
}
