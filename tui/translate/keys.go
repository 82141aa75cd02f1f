package translate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/tui/screen"
)

// Keys is the key table of the present mode. Whatever is of use while typing has a key that types nothing.
func (m *Model) Keys() []screen.Key {
	if len(m.translators) == 0 {
		return nil
	}
	var keys []screen.Key
	switch m.mode {
	case typing:
		keys = m.typingKeys()
	case browsing:
		keys = []screen.Key{
			screen.Hint("word", func() { m.moveWord(1) }, "right", "l"),
			screen.Bind("previous word", func() { m.moveWord(-1) }, "left", "h"),
			screen.Hint("alternatives", m.choose, "enter", "space"),
			screen.Hint("type", m.typeSentence, "i", "a"),
			{Keys: []string{"u"}, Help: "undo forcing", Hint: m.focus().prefix != nil, Do: m.release},
			screen.Bind("force a word of your own", m.forceTyped, "f"),
			screen.Bind("next model", func() { m.answers.Move(1) }, "down", "j"),
			screen.Bind("previous model, or type", m.up, "up", "k"),
			screen.Bind("search history", m.searchHistory, "/"),
			screen.Bind("beam", m.pickBeam, "b"),
		}
		if m.tagReader() != nil {
			keys = append(keys, screen.Hint("tags", m.typeTags, "t"))
		}
	case choosing:
		keys = append([]screen.Key{
			screen.Hint("force", m.forceChoice, "enter", "space"),
			screen.Hint("back", func() { m.mode = browsing }, "esc", "left", "h"),
		}, m.alternatives.Keys()...)
	}
	return append(keys,
		screen.Hint("models", m.lineup.Pick, "r", "ctrl+o"),
		screen.Key{Keys: []string{"d", "ctrl+g"}, Help: "direction", Hint: len(m.lineup.Directions()) > 1, Do: m.pickDirection},
		screen.Hint("copy", m.copy, "y", "ctrl+y"),
		screen.Hint("panel", func() { m.panel++ }, "v", "pgdown"),
	)
}

// typingKeys lead down from the sentence to the words, by way of the tags if a model reads any.
func (m *Model) typingKeys() []screen.Key {
	toWords := func() { m.browse(m.answers.Cursor, m.word) }
	down := []screen.Key{screen.Hint("words", toWords, "down", "esc")}
	if m.editingTags() {
		return append(down, screen.Hint("sentence", m.typeSentence, "up", "enter"))
	} else if m.tagReader() != nil {
		down = []screen.Key{screen.Hint("tags", m.typeTags, "down"), screen.Hint("words", toWords, "esc")}
	}
	return append(down,
		screen.Hint("history", func() { m.stepHistory(1) }, "up", "ctrl+p"),
		screen.Bind("forward in history", func() { m.stepHistory(-1) }, "ctrl+n"),
		screen.Bind("next sentence", m.finish, "enter"))
}

// finish keeps the sentence, and clears the input for the next while its answers stay. After a failure it asks again.
func (m *Model) finish() {
	m.history.add(entry{m.text, m.tags})
	if m.forgetFailures() {
		m.ask()
	} else {
		m.input.SetText("")
	}
}

func (m *Model) browse(translator, word int) {
	m.history.add(entry{m.text, m.tags})
	m.mode, m.answers.Cursor, m.word, m.focusChosen = browsing, translator, word, true
	m.ask()
}

func (m *Model) up() {
	if m.answers.Cursor == 0 {
		m.typeTags() // which lie between, if there are any
	}
	m.answers.Move(-1)
}

// wordInFocus stays on a word however the answer changes. It is 0 for an answer that has none.
func (m *Model) wordInFocus() int { return max(min(m.word, len(m.focus().shown().Words)-1), 0) }

func (m *Model) moveWord(by int) {
	m.word = max(m.wordInFocus()+by, 0)
	m.word = m.wordInFocus()
	m.ask()
}

func (m *Model) choose() {
	if m.forgetFailures() {
		m.ask()
	} else if len(m.focus().shown().Words) > 0 {
		m.mode, m.alternatives.Cursor = choosing, 0
	}
}

func (m *Model) forceChoice() {
	if a, ok := m.current(m.focus(), alternatives); ok && m.alternatives.Cursor < len(a.Alternatives) {
		m.force(strings.Fields(a.prefix), a.Alternatives[m.alternatives.Cursor].Text)
	}
}

func (m *Model) forceTyped() {
	before := m.focus().wordsBefore(m.wordInFocus())
	m.host.Ask("Word to force", "", func(word string) { m.force(before, word) })
}

// force has the model go on from the user's word.
func (m *Model) force(before []string, word string) {
	if words := strings.Fields(word); len(words) > 0 && m.text != "" {
		m.focus().prefix = append(before, words...)
	}
	m.mode = browsing
	m.ask()
}

func (m *Model) release() {
	m.focus().release()
	m.ask()
}

func (m *Model) copy() {
	t := m.focus()
	_, translated := m.current(t, free)
	if t.prefix != nil {
		_, translated = m.current(t, forced)
	}
	if !translated || t.shown().Text == "" {
		m.host.Say("There is no translation to copy yet")
		return
	}
	m.host.Copy(t.shown().Text)
}

func (m *Model) pickDirection() {
	directions := m.lineup.Directions()
	choices := make([]string, len(directions))
	for i, direction := range directions {
		choices[i] = direction + "  " + spelledOut(direction)
	}
	m.host.Pick("Direction", choices, slices.Index(directions, m.chosenDirection()), func(i int) {
		m.direction = directions[i]
		m.releaseAll()
		m.follow()
	})
}

func spelledOut(name string) string {
	direction, err := corpus.ParseDirection(name)
	if err != nil {
		return name
	}
	return fmt.Sprintf("%s → %s", indic.Name(direction.From), indic.Name(direction.To))
}

func (m *Model) pickBeam() {
	beams := []int{0, 1, 2, 5, 10}
	choices := []string{"each run's own", "1, greedy"}
	for _, beam := range beams[len(choices):] {
		choices = append(choices, strconv.Itoa(beam))
	}
	m.host.Pick("Beam", choices, slices.Index(beams, m.beam), func(i int) {
		m.beam = beams[i]
		m.ask()
	})
}
