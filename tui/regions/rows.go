package regions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/experiments/run"
	"anuvad/tui/screen"
)

// rows is the split that is stepped through.
type rows struct {
	list    screen.List
	runs    string             // which runs it was opened for, and in what states
	wanted  place              // until it is open
	cancel  context.CancelFunc // while it is being opened
	failure error
	outputs outputs
	photos  int // rows that have one

	query     query               // as last asked for
	selection *analysis.Selection // as last answered; nil until it is open
	selecting bool
}

// query says which rows to step through, in a form that can be compared.
type query struct {
	analysis.Pair
	Sort, Search string
	all          bool // those without a photo too
}

func (q query) selectFrom(c *analysis.Comparison) (*analysis.Selection, error) {
	asked := analysis.Query{Pair: q.Pair, Sort: "line", Search: q.Search}
	if slices.ContainsFunc(c.Orders(), func(o analysis.Order) bool { return o.Name == q.Sort }) {
		asked.Sort = q.Sort
	}
	if !q.all {
		asked.Filters = []string{analysis.PhotoFilter}
	}
	return c.Select(asked)
}

// current is the place in the corpus of the row on show.
func (r *rows) current() (int, bool) {
	if r.selection == nil || len(r.selection.Sentences) == 0 {
		return 0, false
	}
	return r.selection.Sentences[r.list.Cursor], true
}

func (r *rows) here() place {
	if r.selection == nil {
		return r.wanted
	}
	at := place{split: r.selection.Split, direction: r.selection.Direction}
	if i, ok := r.current(); ok {
		at.line = i + 1
	}
	return at
}

// close lets the rows go, to be opened again at a place.
func (r *rows) close(next place) {
	if r.cancel != nil {
		r.cancel()
	}
	*r = rows{list: r.list, query: r.query, wanted: next}
}

// show puts the cursor on a line of a selection, or at the top if it lacks that.
func (r *rows) show(selection *analysis.Selection, line int) {
	r.selection, r.list.Cursor = selection, max(slices.Index(selection.Sentences, line-1), 0)
	r.list.SetLength(len(selection.Sentences))
}

// follow opens the rows anew when other runs are chosen, and when one ends, which is when it writes its outputs.
func (m *Model) follow() {
	var states strings.Builder
	var runs []run.Run
	for _, member := range m.lineup.Members {
		if member.Status.State == "" {
			return
		}
		fmt.Fprintln(&states, member.Dir, member.Status.State)
		if !member.Status.WritesTags { // its references are tags
			runs = append(runs, member.Run)
		}
	}
	r := &m.rows
	if states.String() == r.runs {
		return
	}
	r.close(r.here())
	ctx, cancel := context.WithCancel(m.ctx)
	r.runs, r.cancel = states.String(), cancel
	at := r.wanted
	screen.Load(m.host, func() (outputs, error) { return readOutputs(ctx, runs, at) }, func(read outputs, err error) {
		if ctx.Err() != nil {
			return
		}
		cancel()
		if r.cancel, r.failure, r.outputs = nil, err, read; err != nil {
			return
		}
		r.photos = read.Photos()
		r.query.Pair = analysis.Pair{System: min(1, len(read.Systems)-1)}
		if 1 <= at.line && at.line <= read.Len() && read.Region(at.line-1).Path == "" {
			r.query.all = true
		}
		m.reselect(at.line)
	})
}

func (m *Model) goTo(at place) {
	m.rows.close(at)
	m.follow()
}

// reselect answers the query, and goes to a line. One selection is under way at a time, so typing never piles them up.
func (m *Model) reselect(line int) {
	r := &m.rows
	comparison, asked := r.outputs.Comparison, r.query
	if r.selecting || comparison == nil {
		return
	}
	r.selecting = true
	screen.Load(m.host, func() (*analysis.Selection, error) { return asked.selectFrom(comparison) }, func(selection *analysis.Selection, err error) {
		if comparison != r.outputs.Comparison {
			return
		}
		if r.selecting, r.failure = false, err; err != nil {
			return
		}
		before := r.here()
		if r.show(selection, line); r.here() != before && m.own == "" {
			m.putBack()
		}
		if r.query != asked {
			m.reselect(line)
		}
	})
}

// describe says which row is on show, among which.
func (r *rows) describe() string {
	among := fmt.Sprintf("%d of %d rows have a photo", r.photos, r.selection.Len())
	if r.photos == r.selection.Len() {
		among = "all have a photo"
	}
	parts := []string{among, r.selection.DescribeOrder()}
	if r.selection.Search != "" {
		parts = slices.Insert(parts, 0, "/"+r.selection.Search)
	}
	if _, ok := r.current(); ok {
		parts = slices.Insert(parts, 0, fmt.Sprintf("%d of %d", r.list.Cursor+1, len(r.selection.Sentences)))
	}
	return strings.Join(parts, " · ")
}
