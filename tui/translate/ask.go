package translate

import (
	"context"
	"strings"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/tui/screen"
)

const (
	// patience is how long an answer may take, loading a large model included, before the engine is taken to hang.
	patience          = 2 * time.Minute
	alternativesAsked = 8
	nBestBeam         = 5
)

// engine is what the screen needs of client.Client.
type engine interface {
	Translate(context.Context, messages.Request) ([]messages.Translation, error)
	Close() error
}

// asker has at most one request with the engine. Nothing is queued: when an answer comes, the next request is made
// from how the screen stands then, so the latest text wins and typing never builds up a backlog.
type asker struct {
	engine engine
	ctx    context.Context
	cancel context.CancelFunc

	busy   bool
	waited int  // ticks, for the request under way
	warm   bool // load the models even before there is any text
}

// question is what the screen now wants to know from a translator on a topic, if anything.
func (m *Model) question(t *translator, about topic) (question, bool) {
	direction, known := t.directionFor(m.chosenDirection())
	if !known || !t.HasModel || t.Status.WritesTags {
		return question{}, false
	}
	q := question{direction: direction, text: m.text, beam: m.beam}
	if t.Status.ReadsTags && m.text != "" {
		q.tags = m.tags
	}
	if t.Status.Best != nil {
		q.checkpoint = t.Status.Best.Step
	}
	if about == free {
		return q, m.text != "" || m.warm || t.answers[free].text != ""
	}
	q.prefix = strings.Join(t.prefix, " ")
	shown := t.shown()
	detailed := t == m.focus() && shown.question == q && len(shown.Words) > 0
	switch {
	case about == forced:
		return q, t.prefix != nil
	case about == nBest:
		q.beam = nBestBeam
		return q, detailed && len(shown.NBest) < 2
	case detailed && m.mode != typing:
		q.prefix, q.alternatives = strings.Join(t.wordsBefore(m.wordInFocus()), " "), alternativesAsked
		return q, true
	}
	return q, false
}

// current is the answer to what the screen now wants to know, if it has come.
func (m *Model) current(t *translator, about topic) (*answer, bool) {
	q, wanted := m.question(t, about)
	return &t.answers[about], wanted && t.answers[about].question == q
}

// ask sends the most pressing question that has no answer: translations before details, the focus before the rest.
func (m *Model) ask() {
	if m.busy || len(m.translators) == 0 {
		return
	}
	// Only those that may be in sight are asked, so that an experiment does not load all its models.
	near := m.translators[max(m.answers.Cursor-mostInSight+1, 0):min(m.answers.Cursor+mostInSight, len(m.translators))]
	for about := range topicCount {
		for _, t := range append([]*translator{m.focus()}, near...) {
			if q, wanted := m.question(t, about); wanted && t.answers[about].question != q {
				m.send(t, about, q)
				return
			}
		}
	}
}

func (m *Model) send(t *translator, about topic, q question) {
	m.busy, m.waited = true, 0
	request := messages.Request{
		Run: t.Dir, From: q.direction.From, To: q.direction.To, Lines: []string{q.text},
		Beam: q.beam, Prefix: q.prefix, Explain: about != alternatives, Alternatives: q.alternatives,
	}
	if t.Status.ReadsTags {
		request.Tags = [][]string{corpus.SplitTags(q.tags)}
	}
	screen.Load(m.host, func() ([]messages.Translation, error) {
		ctx, cancel := context.WithTimeout(m.ctx, patience)
		defer cancel()
		return m.engine.Translate(ctx, request)
	}, func(translations []messages.Translation, err error) {
		t.answers[about] = answer{question: q, err: err}
		if err == nil {
			t.answers[about].Translation = translations[0]
		}
		m.busy = false
		m.ask()
	})
}

// forgetFailures has the questions that failed asked again, and reports whether there were any.
func (m *Model) forgetFailures() (failed bool) {
	for _, t := range m.translators {
		for about := range t.answers {
			if t.answers[about].err != nil {
				t.answers[about], failed = answer{}, true
			}
		}
	}
	return failed
}
