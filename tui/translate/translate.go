// Package translate is the screen on which models answer as the user types.
package translate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"anuvad/experiments/client"
	"anuvad/experiments/run"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

// mode is what the keys act on.
type mode int

const (
	typing   mode = iota // the input
	browsing             // the words of the answers
	choosing             // the alternatives to a word
)

// few is the most runs that are all listed, whether or not they can answer.
const few = 4

// Model is the Translate screen.
type Model struct {
	host   *screen.Host
	lineup *lineup.Lineup
	asker

	input     screen.Input
	text      string // what the models are asked; it outlasts the input, which enter clears
	tagInput  screen.Input
	tags      string // as the models that read tags are given them
	onTags    bool   // which input is typed in
	direction string // as the user chose it, or ""
	beam      int    // 0 leaves it to each run
	history   history

	known        map[*lineup.Member]*translator
	translators  []*translator // as listed
	focusChosen  bool
	answers      screen.List // its cursor is the translator in focus
	mode         mode
	word         int // in the focus's answer
	alternatives screen.List
	panel        int // which of the panels comes first
}

// New makes the screen. The engine starts when there is first something to ask it.
func New(host *screen.Host) *Model {
	m := &Model{host: host, known: map[*lineup.Member]*translator{}}
	m.engine = client.New("")
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.lineup = lineup.New(host, m.follow)
	m.lineup.Shuns = func(s run.Status) bool { return s.Captions || s.WritesTags }
	m.input.OnChange = func(text string) {
		m.history.stopRecalling()
		m.setText(text)
	}
	m.tagInput = screen.Input{Placeholder: "none; type the photo's objects, as in person,dog", OnChange: func(text string) {
		m.setTags(text)
		m.ask()
	}}
	m.answers = screen.List{Quiet: true, OnMove: func() {
		m.focusChosen = true
		m.follow()
	}}
	m.alternatives.OnOpen = m.forceChoice
	return m
}

// Close ends the engine.
func (m *Model) Close() {
	m.cancel()
	_ = m.engine.Close() // it is only ever killed
}

// Focus is the input, while the user types.
func (m *Model) Focus() *screen.Input {
	if m.mode != typing || len(m.translators) == 0 {
		return nil
	}
	if m.editingTags() {
		return &m.tagInput
	}
	return &m.input
}

// Update follows the runs, so that a new best checkpoint answers as soon as it is saved.
func (m *Model) Update(event screen.Event) {
	switch event := event.(type) {
	case screen.OpenTranslate:
		m.direction = cmp.Or(event.Direction, m.direction)
		m.lineup.Set(event.Runs)
		if event.Text != "" || event.Tags != nil {
			m.recall(entry{event.Text, strings.Join(event.Tags, ",")})
		}
	case screen.Shown:
		m.typeSentence()
		m.forgetFailures()
	case screen.Tick:
		// Passing through the screen should not start an engine; staying for a tick should.
		m.warm = true
		m.waited++
	}
	m.lineup.Update(event, func(s run.Status) bool { return s.Best != nil || s.State == run.Running })
	m.ask()
}

// follow gives each member of the lineup a translator, and lists them. Of many, such as a whole experiment, it lists
// only those that can answer in the chosen direction, best on dev first.
func (m *Model) follow() {
	var focus *translator
	if m.focusChosen && len(m.translators) > 0 {
		focus = m.focus()
	}
	m.translators = nil
	for _, member := range m.lineup.Members {
		if member.Status.Captions { // asked for by name
			continue
		}
		if m.known[member] == nil {
			m.known[member] = &translator{Member: member}
		}
		m.translators = append(m.translators, m.known[member])
	}
	chosen := m.chosenDirection()
	if len(m.translators) > few {
		able := slices.DeleteFunc(slices.Clone(m.translators), func(t *translator) bool {
			return !t.HasModel || t.Status.WritesTags || !slices.Contains(t.Status.Directions, chosen)
		})
		slices.SortStableFunc(able, func(a, b *translator) int { return cmp.Compare(b.devBLEU(chosen), a.devBLEU(chosen)) })
		if m.translators = m.translators[:1]; len(able) > 0 {
			m.translators = able
		}
	}
	if m.answers.Cursor = slices.Index(m.translators, focus); m.answers.Cursor < 0 {
		m.answers.Cursor = slices.IndexFunc(m.translators, func(t *translator) bool { return m.whySilent(t) == "" })
	}
	m.answers.SetLength(len(m.translators))
	if len(m.translators) > 0 {
		m.exampleSource().loadExamples(m.host)
	}
	m.ask()
}

func (m *Model) focus() *translator { return m.translators[m.answers.Cursor] }

// chosenDirection is the user's, if a run learnt it. Otherwise it is one that can be answered now, if any can:
// English to Hindi, or else from English, or else the first.
func (m *Model) chosenDirection() string {
	chosen, top := "", -1
	for _, member := range m.lineup.Members {
		for _, direction := range member.Status.Directions {
			if direction == m.direction {
				return direction
			}
			rank := 0
			for _, merit := range []bool{member.HasModel, strings.HasPrefix(direction, "en-"), direction == "en-hi"} {
				if rank *= 2; merit {
					rank++
				}
			}
			if rank > top {
				chosen, top = direction, rank
			}
		}
	}
	return chosen
}

func (m *Model) setText(text string) {
	if text = strings.TrimSpace(text); text != m.text {
		m.text, m.word = text, 0
		m.releaseAll()
	}
	m.ask()
}

func (m *Model) releaseAll() {
	for _, t := range m.known {
		t.release()
	}
}

// recall puts a sentence and its tags in the inputs, as if typed.
func (m *Model) recall(e entry) {
	m.input.SetText(e.text)
	m.tagInput.SetText(e.tags)
	m.setTags(e.tags)
	m.setText(e.text)
}
