package regions

import (
	"context"
	"errors"
	"maps"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

// patience is how long an answer may take, loading a model included, before an engine is taken to hang.
const patience = 2 * time.Minute

// captioner is what captions need of client.Client.
type captioner interface {
	Translate(context.Context, messages.Request) ([]messages.Translation, error)
	Close() error
}

// captions are those that the engine writes now, for boxes or tags that no split holds.
type captions struct {
	engine captioner
	latest map[string]caption // by run folder
	busy   bool
	waited int // ticks, for the request under way
}

// question is all that a caption depends on.
type question struct {
	region       photo.Region
	direction    string
	source, tags string // for a run that translates
	checkpoint   int    // the step of the best one
}

type caption struct {
	question
	text string
	err  error
}

func canCaption(member *lineup.Member) bool { return member.Status.Captions && member.HasModel }

// caption returns a run's latest caption of this photo and source in the direction on show, and whether it answers
// this very question. If not, it asks.
func (m *Model) caption(member *lineup.Member, q question) (latest caption, fresh bool) {
	c := &m.captions
	q.direction = preferred(member.Status.Directions, m.rows.here().direction, "")
	if member.Status.Best != nil {
		q.checkpoint = member.Status.Best.Step
	}
	if latest = c.latest[member.Dir]; latest.question == q {
		return latest, true
	}
	if !c.busy {
		m.askCaption(member, q)
	}
	if latest.region.Path != q.region.Path || latest.direction != q.direction || latest.source != q.source {
		return caption{}, false
	}
	return latest, false
}

func (m *Model) askCaption(member *lineup.Member, q question) {
	c, dir := &m.captions, member.Dir
	c.busy, c.waited = true, 0
	direction, _ := corpus.ParseDirection(q.direction) // or the engine objects
	request := messages.Request{Run: dir, From: direction.From, To: direction.To}
	if member.Status.Captions {
		request.Regions = []photo.Region{q.region}
	} else {
		request.Lines, request.Tags = []string{q.source}, [][]string{corpus.SplitTags(q.tags)}
	}
	screen.Load(m.host, func() (string, error) {
		ctx, cancel := context.WithTimeout(m.ctx, patience)
		defer cancel()
		answers, err := c.engine.Translate(ctx, request)
		if err != nil {
			return "", err
		} else if answers[0].Error != "" {
			return "", errors.New(answers[0].Error)
		}
		return answers[0].Text, nil
	}, func(text string, err error) {
		c.latest[dir], c.busy = caption{q, text, err}, false
	})
}

func (c *captions) forgetFailures() {
	maps.DeleteFunc(c.latest, func(_ string, latest caption) bool { return latest.err != nil })
}
