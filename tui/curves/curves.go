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
	legend  screen.List // its cursor is the run in focus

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
	previous := m.curves
	m.curves = make([]*curve, len(m.lineup.Members))
	for i, member := range m.lineup.Members {
		if known := slices.IndexFunc(previous, func(c *curve) bool { return c.Member == member }); known >= 0 {
			m.curves[i] = previous[known]
			continue
		}
		m.curves[i] = &curve{Member: member, phases: []phase{{record: m.library.open(member.Run)}}}
		m.findAncestors(m.curves[i])
	}
	if !slices.Equal(previous, m.curves) {
		m.reset()
		m.legend.SetLength(len(m.curves))
	}
	if !slices.Contains(m.lineup.Directions(), m.direction) {
		m.direction = ""
	}
	m.read()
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

func (m *Model) read() {
	var records []*record
	used := map[*record]bool{}
	for _, c := range m.curves {
		for _, p := range c.phases {
			records, used[p.record] = append(records, p.record), true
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
