package runs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/chart"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

const (
	barCells   = 8
	detailRows = 6 // with its rule
	barColumn  = 2
)

func (m *Model) drawList(c *screen.Canvas) {
	longest, device := 4, len("Device")
	for _, r := range m.rows {
		longest = max(longest, c.Width(r.label)+4)
		device = max(device, c.Width(r.summary.Device))
	}
	longest = min(longest, 60)
	columns := screen.FitColumns(c.W-2,
		screen.Column{Title: "Run", Width: min(longest, max(16, c.W-48)), Grow: true, Max: longest},
		screen.Column{Title: "State", Width: 8},
		screen.Column{Width: barCells, Drop: 4},
		screen.Column{Title: "Progress", Width: 12, Drop: 1},
		screen.Column{Title: "Left", Width: 6, Right: true, Drop: 2},
		screen.Column{Title: "BLEU", Width: 5, Right: true},
		screen.Column{Title: "Perplexity", Width: 10, Right: true, Drop: 6},
		screen.Column{Title: "Device", Width: 6, Grow: true, Max: min(device, 14), Drop: 3},
		screen.Column{Title: "Why", Width: 16, Grow: true, Drop: 5},
	)
	columns.Header(c.Sub(1, 0, c.W-2, 1))
	height := c.H - 1
	if c.H >= 2*detailRows {
		height -= detailRows
		m.drawDetail(c.Below(c.H - detailRows))
	}
	m.list.Draw(c.Sub(0, 1, c.W, height), len(m.rows), func(line *screen.Canvas, i int) { m.drawRow(line, columns, m.rows[i]) })
}

func (m *Model) drawRow(line *screen.Canvas, columns screen.Columns, r row) {
	theme, s := line.Theme, r.summary
	name := screen.Span{Text: "  " + r.label}
	switch {
	case r.folded:
		name = screen.Span{Text: "▸ " + r.label, Style: theme.Heading}
	case r.Experiment:
		name = screen.Span{Text: "▾ " + r.label, Style: theme.Heading}
	case r.inside:
		name.Text = "    " + r.label
	}
	if !slices.ContainsFunc(r.Runs, func(e run.Entry) bool { return !slices.Contains(m.marked, e.Dir) }) {
		line.Set(0, 0, theme.Accent, '●')
	}
	line = line.Sub(1, 0, line.W-2, 1)
	state := lineup.StateStyle(theme, s.State)
	columns.Draw(line, name, screen.Span{Text: s.StateText, Style: state}, screen.Span{}, screen.Span{Text: s.Position}, screen.Span{Text: s.Left},
		screen.Span{Text: s.BLEU}, screen.Span{Text: s.Perplexity}, screen.Span{Text: s.Device, Style: theme.Muted}, screen.Span{Text: s.Reason, Style: theme.Muted})
	lineup.DrawProgress(columns.Cell(line, barColumn), s.Progress, state)
}

// drawDetail says in full what the cursor's row had no room for.
func (m *Model) drawDetail(c *screen.Canvas) {
	at := m.at()
	c.Rule(0, at.Name)
	if view := m.view(); view != "" {
		c.Right(0, c.Theme.Accent, " "+view+" ")
	}
	c = c.Sub(1, 1, c.W-2, c.H-1)
	s, y := at.Runs[0].Status, 0
	c.Text(0, y, themes.Style{}, strings.Join(facts(at), " · "))
	if y++; at.Experiment {
		y += drawBestByDirection(c.Below(y), at.Group)
	} else if s.Best != nil {
		c.Text(0, y, themes.Style{}, fmt.Sprintf("best at epoch %s: BLEU %.1f · perplexity %.2f · length %.2f · %d looping",
			chart.Short(s.Best.Epoch), s.Best.DevBLEU, s.Best.DevPerplexity, s.Best.LengthRatio, s.Best.Looping))
		y++
	}
	if s.Notice != "" {
		c.Text(0, y, c.Theme.Warning, s.Notice)
		y++
	}
	if at.summary.Reason != "" {
		reason := at.summary.Reason
		if !at.Experiment {
			reason = s.State.Because(reason)
		}
		c.Paragraph(y, lineup.StateStyle(c.Theme, at.summary.State), reason)
	}
}

// view says how the list differs from the plain one.
func (m *Model) view() string {
	var parts []string
	if m.query != "" {
		parts = append(parts, "/"+m.query)
	}
	if m.order != 0 {
		parts = append(parts, "by "+orders[m.order].name)
	}
	if len(m.marked) > 0 {
		parts = append(parts, fmt.Sprintf("%d marked", len(m.marked)))
	}
	return strings.Join(parts, " · ")
}

func facts(r row) []string {
	s := r.Runs[0].Status
	directions := strings.Join(s.Directions, " ")
	if n := len(r.Directions()); n > 3 || r.Experiment && n > 1 {
		directions = fmt.Sprintf("%d directions", n)
	}
	facts := []string{s.Recipe, directions}
	if r.Experiment {
		return append(facts, r.summary.Position+" finished", "created "+s.Created.Local().Format("2 Jan 15:04"))
	}
	if s.Device != "" {
		facts = append(facts, r.summary.Device+" "+s.Precision)
	}
	if s.State == run.Running && s.TokensPerS > 0 {
		facts = append(facts, chart.Short(s.TokensPerS)+" tokens/s")
	}
	if s.Elapsed > 0 {
		facts = append(facts, "trained "+run.ShortDuration(s.Trained()))
	}
	if s.Parent != "" {
		facts = append(facts, "from "+filepath.Base(s.Parent))
	}
	return facts
}

// drawBestByDirection returns the rows that it took. What two cannot hold is cut, to leave room for the state.
func drawBestByDirection(c *screen.Canvas, group run.Group) int {
	left := c.Text(0, 0, c.Theme.Muted, "best dev BLEU")
	x, y := left, 0
	for _, direction := range group.Directions() {
		name, score := "  "+direction.String()+" ", "-"
		if _, bleu, ok := group.Leader(direction); ok {
			score = fmt.Sprintf("%.1f", bleu)
		}
		if y == 0 && x+len(name)+len(score) > c.W {
			x, y = left, 1
		}
		x = c.Spans(x, y, screen.Span{Text: name, Style: c.Theme.Muted}, screen.Span{Text: score})
	}
	return y + 1
}
