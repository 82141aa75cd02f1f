// Package curves is the screen that shows how runs train, live and overlaid.
package curves

import (
	"slices"

	"anuvad/experiments/run"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

// Model is the Curves screen.
type Model struct {
	host    *screen.Host
	lineup  *lineup.Lineup
	library library
	curves  []*curve
	dirs    []string // of the lineup, as last followed

	legend      screen.List // its cursor is the run in focus
	focusChosen bool

	viewport
	page      page
	flipped   [pageCount]bool // between a linear and a log scale, from the page's usual one
	smoothing int             // an index of smoothings
	direction string          // that BLEU and the samples are for; "" for all
	sample    int
}

// New makes the screen.
func New(host *screen.Host) *Model {
	m := &Model{host: host, library: library{host: host, records: map[string]*record{}}}
	m.lineup = lineup.New(host, m.follow)
	m.legend.OnMove = func() { m.focusChosen = true }
	return m
}

// Update follows the runs while the screen shows.
func (m *Model) Update(event screen.Event) {
	if open, ok := event.(screen.OpenCurves); ok {
		m.lineup.Set(open.Runs)
	}
	m.lineup.Update(event, func(s run.Status) bool { return s.State == run.Running })
}

// follow brings the curves in line with the lineup, and reads what their logs have gained.
func (m *Model) follow() {
	if dirs := m.lineup.Dirs(); !slices.Equal(dirs, m.dirs) {
		m.dirs, m.focusChosen = dirs, false
		m.reset()
	}
	previous := m.curves
	m.curves = nil
	for _, member := range started(m.lineup.Members) {
		if known := slices.IndexFunc(previous, func(c *curve) bool { return c.Member == member }); known >= 0 {
			m.curves = append(m.curves, previous[known])
			continue
		}
		c := &curve{Member: member, phases: []phase{{record: m.library.open(member.Run)}}}
		m.curves = append(m.curves, c)
		m.findAncestors(c)
	}
	// Until the user moves it, the focus goes to a run that is training.
	focus := -1
	if len(previous) > 0 {
		focus = slices.Index(m.curves, previous[m.legend.Cursor])
	}
	training := func(c *curve) bool { return c.Status.State == run.Running }
	if i := slices.IndexFunc(m.curves, training); i >= 0 && (focus < 0 || !m.focusChosen && !training(m.curves[focus])) {
		focus = i
	}
	m.legend.Cursor = focus
	m.legend.SetLength(len(m.curves))
	if !slices.Contains(m.lineup.Directions(), m.direction) {
		m.direction = ""
	}
	m.read()
}

// started leaves out the runs that have nothing to show yet, such as most of a new experiment, but keeps at least one.
func started(members []*lineup.Member) []*lineup.Member {
	begun := slices.DeleteFunc(slices.Clone(members), func(m *lineup.Member) bool {
		return m.Status.Step == 0 && slices.Contains([]run.State{"", run.New, run.Queued}, m.Status.State)
	})
	if len(begun) == 0 {
		return members[:min(len(members), 1)]
	}
	return begun
}

func (m *Model) findAncestors(c *curve) {
	r := c.Run
	m.host.Go(func() func() {
		ancestors, names, err := ancestry(r)
		return func() {
			c.phases, c.lineage = nil, err
			for i, member := range append(ancestors, r) {
				c.phases = append(c.phases, phase{m.library.open(member), names[i]})
			}
			m.read()
		}
	})
}

// read passes over the runs that have ended, unless their status has changed since they were last read.
func (m *Model) read() {
	var records []*record
	used := map[*record]bool{}
	for _, c := range m.curves {
		due := c.Status.State.Active() || !c.Status.Updated.Equal(c.readAt) || c.loading() || c.trouble() != nil
		c.readAt = c.Status.Updated
		for _, p := range c.phases {
			if used[p.record] = true; due {
				records = append(records, p.record)
			}
		}
	}
	m.library.keepOnly(used)
	m.library.refresh(records...)
}

func (m *Model) focus() *curve { return m.curves[m.legend.Cursor] }

// Draw draws the figures, the row of pages and the page.
func (m *Model) Draw(c *screen.Canvas) {
	if m.lineup.DrawEmpty(c, "A run's perplexity, BLEU and speed show here while it trains.") {
		return
	}
	c = c.Sub(1, 0, c.W-2, c.H)
	y := m.drawState(c)
	y += m.drawFigures(c.Below(y))
	if c.H >= roomy {
		y++
	}
	m.drawPages(c.Row(y))
	m.drawPage(c.Below(y + 1))
}
