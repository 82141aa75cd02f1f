// Package compare is the screen for error analysis: systems' outputs stacked under their source and reference, the
// summaries that lead to them, and the training pairs behind each.
package compare

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"anuvad/experiments/analysis"
	"anuvad/tui/gallery"
	"anuvad/tui/screen"
)

// A view is one of the screen's pages.
type view int

const (
	sentencesView view = iota
	nearestView
	summariesView
)

// Model is the Compare screen.
type Model struct {
	host    *screen.Host
	gallery *gallery.Gallery
	view    view

	request   analysis.Request
	following bool               // the request came from Host.Current, and changes with it
	cancel    context.CancelFunc // of the comparison being opened, if one is
	stage     *atomic.Pointer[string]
	failure   error

	comparison *analysis.Comparison
	sentences  sentences
	nearest    nearest
	summaries  summaries

	readingMarks bool
	unsavedNote  string
	saving       sync.WaitGroup
}

// New returns the screen with nothing to compare.
func New(host *screen.Host) *Model {
	m := &Model{host: host, gallery: gallery.New(host), following: true}
	m.sentences.list = screen.List{Quiet: true, OnOpen: m.openNearest}
	m.nearest.list = screen.List{Quiet: true}
	m.summaries.list = screen.List{OnOpen: m.openRow}
	return m
}

// Update opens what is asked for or pointed at, and follows the marks.
func (m *Model) Update(event screen.Event) {
	switch event := event.(type) {
	case screen.OpenCompare:
		m.following = false
		request, query := Unpack(event)
		m.open(request, start{event.Baseline, event.System, query}, nil)
	case screen.Shown:
		if m.following && !slices.Equal(m.request.Systems, m.host.Current) {
			m.open(analysis.Request{Systems: m.host.Current}, start{}, nil)
		} else if m.failure != nil {
			m.reload()
		}
	case screen.Tick:
		m.followMarks()
	}
}

// Unpack divides what the screen is opened with into what to compare and what to show of it.
func Unpack(open screen.OpenCompare) (analysis.Request, analysis.Query) {
	return analysis.Request{
		Systems: open.Systems, Names: open.Names, Split: open.Split, Direction: open.Direction,
		Reference: open.Reference, Source: open.Source, Training: open.Training, Tokenizer: open.Tokenizer,
	}, analysis.Query{Sort: open.Sort, Search: open.Search, Filters: open.Filters}
}

// Close waits for the marks that are being saved.
func (m *Model) Close() { m.saving.Wait() }

// start is how a comparison is first shown. Systems go by name or letter, since their places are not known yet.
type start struct {
	baseline, system string
	query            analysis.Query
}

// open replaces the comparison. The old one goes first, since two large ones would double the program's memory.
// failed, if not nil, deals with an error in place of showing it.
func (m *Model) open(request analysis.Request, from start, failed func(error)) {
	if m.cancel != nil {
		m.cancel()
	}
	m.request, m.comparison, m.failure, m.cancel, m.view = request, nil, nil, nil, sentencesView
	m.sentences.reset()
	m.gallery.ForgetFailures()
	m.summaries.reset()
	if len(request.Systems) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	stage := &atomic.Pointer[string]{}
	m.cancel, m.stage = cancel, stage
	request.RunsDir, request.Progress = m.host.RunsDir, func(name string) { stage.Store(&name) }
	screen.Load(m.host, func() (*analysis.Selection, error) { return load(ctx, request, from) }, func(first *analysis.Selection, err error) {
		if ctx.Err() != nil {
			return
		}
		cancel()
		m.cancel, m.failure = nil, err
		if err == nil {
			m.comparison, m.sentences.query = first.Comparison, first.Query
			m.sentences.show(first, false)
		} else if failed != nil {
			failed(err)
		}
	})
}

func load(ctx context.Context, request analysis.Request, from start) (*analysis.Selection, error) {
	comparison, err := analysis.Open(ctx, request)
	if which, ok := errors.AsType[analysis.DirectionError](err); ok {
		request.Direction = which.Directions[0] // the heading says which, and one key changes it
		comparison, err = analysis.Open(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	return comparison.Start(from.baseline, from.system, from.query)
}

// Keys is the key table of the present view.
func (m *Model) Keys() []screen.Key {
	switch {
	case m.comparison == nil:
		return m.inputKeys()
	case m.view == nearestView:
		return m.nearestKeys()
	case m.view == summariesView:
		return m.summaryKeys()
	}
	return m.sentenceKeys()
}

// Draw draws the present view, or why there is no comparison.
func (m *Model) Draw(c *screen.Canvas) {
	switch {
	case m.failure != nil:
		c.Notice("Cannot compare", m.failure.Error(), "", "a adds a run or a file, - takes one away, r tries again.")
	case m.cancel != nil:
		c.Notice("Opening the comparison", m.stageName()+"…")
	case m.comparison == nil:
		c.Notice("Nothing to compare yet",
			"Press a to add a run or another system's output file.",
			"Or mark two runs in Runs, or two cells in Table, and press c.")
	case m.view == nearestView:
		m.drawNearest(m.drawHeading(c))
	case m.view == summariesView:
		m.drawSummaries(m.drawHeading(c))
	default:
		m.drawSentences(m.drawHeading(c))
	}
}

func (m *Model) stageName() string {
	if name := m.stage.Load(); name != nil {
		return *name
	}
	return "Starting"
}
