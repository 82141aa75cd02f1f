package translate

import "slices"

// history is the sentences that the user has finished typing.
type history struct {
	sentences []string // latest first

	// While the user steps through them:
	depth int    // 0 is the draft, 1 the latest sentence
	draft string // what the input held before
}

func (h *history) add(sentence string) {
	if sentence != "" {
		h.sentences = slices.Insert(slices.DeleteFunc(h.sentences, func(s string) bool { return s == sentence }), 0, sentence)
	}
	h.stopRecalling()
}

func (h *history) stopRecalling() { h.depth = 0 }

// recallable is the history followed by the focus's dev sentences, so that there is something to try from the start.
func (m *Model) recallable() []string {
	sentences := slices.Clone(m.history.sentences)
	direction, _ := m.focus().directionFor(m.chosenDirection())
	for _, example := range m.focus().examples {
		if example.Direction == direction.String() && !slices.Contains(sentences, example.Source) {
			sentences = append(sentences, example.Source)
		}
	}
	return sentences
}

// stepHistory goes back for 1 and forward for -1.
func (m *Model) stepHistory(by int) {
	h := &m.history
	if h.depth == 0 {
		h.draft = m.input.Text()
	}
	sentences := append([]string{h.draft}, m.recallable()...)
	if depth := h.depth + by; depth >= 0 && depth < len(sentences) {
		h.depth = depth
		m.recall(sentences[depth])
	}
}

func (m *Model) searchHistory() {
	sentences := m.recallable()
	m.host.Pick("History", sentences, 0, func(i int) {
		m.mode = typing
		m.recall(sentences[i])
	})
}
