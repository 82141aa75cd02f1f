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

// Model is the Translate screen.
type Model struct {
	host   *screen.Host
	lineup *lineup.Lineup
	asker

	input     screen.Input
	text      string // what the models are asked; it outlasts the input, which enter clears
	direction string // as the user chose it, or ""
	beam      int    // 0 leaves it to each run
	history   history

	translators  []*translator
	answers      screen.List // its cursor is the translator in focus
	mode         mode
	word         int // in the focus's answer
	alternatives screen.List
	panel        int // which of the panels comes first
}

// New makes the screen. The engine starts when there is first something to ask it.
func New(host *screen.Host) *Model {
	m := &Model{host: host}
	m.engine = client.New("")
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.lineup = lineup.New(host, m.follow)
	m.input.OnChange = func(text string) {
		m.history.stopRecalling()
		m.setText(text)
	}
	m.answers = screen.List{Quiet: true, OnMove: m.ask}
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
	return &m.input
}

// Update follows the runs, so that a new best checkpoint answers as soon as it is saved.
func (m *Model) Update(event screen.Event) {
	switch event := event.(type) {
	case screen.OpenTranslate:
		m.direction = cmp.Or(event.Direction, m.direction)
		m.lineup.Set(event.Runs)
		if event.Text != "" {
			m.recall(event.Text)
		}
	case screen.Shown:
		m.mode = typing
		m.forgetFailures()
	case screen.Tick:
		// Passing through the screen should not start an engine; staying for a tick should.
		m.warm = true
		m.waited++
	}
	m.lineup.Update(event, func(s run.Status) bool { return s.Best != nil || s.State == run.Running })
	m.ask()
}

// follow gives each member of the lineup a translator.
func (m *Model) follow() {
	previous := m.translators
	m.translators = nil
	for _, member := range m.lineup.Members {
		if i := slices.IndexFunc(previous, func(t *translator) bool { return t.Member == member }); i >= 0 {
			m.translators = append(m.translators, previous[i])
		} else {
			m.translators = append(m.translators, &translator{Member: member})
		}
	}
	m.answers.SetLength(len(m.translators))
	for _, t := range m.translators {
		t.loadExamples(m.host)
	}
	m.ask()
}

func (m *Model) focus() *translator { return m.translators[m.answers.Cursor] }

// chosenDirection is the user's if a run has it, else the first that starts from English, else the first.
func (m *Model) chosenDirection() string {
	known := m.lineup.Directions()
	if len(known) == 0 {
		return ""
	}
	i := slices.Index(known, m.direction)
	if i < 0 {
		i = slices.IndexFunc(known, func(direction string) bool { return strings.HasPrefix(direction, "en-") })
	}
	return known[max(i, 0)]
}

func (m *Model) setText(text string) {
	if text = strings.TrimSpace(text); text != m.text {
		m.text, m.word = text, 0
		m.releaseAll()
	}
	m.ask()
}

func (m *Model) releaseAll() {
	for _, t := range m.translators {
		t.prefix = nil
	}
}

// recall puts a sentence in the input, as if typed.
func (m *Model) recall(text string) {
	m.input.SetText(text)
	m.setText(text)
}
