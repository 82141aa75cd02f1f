package curves

import (
	"slices"

	"anuvad/experiments/run"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

// drawState says how the run in focus stands, with any caution about the figures, and returns the rows it took.
func (m *Model) drawState(c *screen.Canvas) int {
	focus, y := m.focus(), 0
	if c.H >= roomy {
		y++
	}
	summary := focus.Status.Summary()
	state := lineup.StateStyle(c.Theme, summary.State)
	line := c.Row(y)
	if left := timeLeft(focus.Status); left != "" {
		bar := min(c.W/6, 24)
		line.Right(0, c.Theme.Text, left)
		line = line.Sub(0, 0, c.W-len(left)-bar-2, 1)
		lineup.DrawProgress(c.Sub(line.W+1, y, bar, 1), summary.Progress, state)
	}
	x := line.Sub(0, 0, line.W*2/3, 1).Text(0, 0, c.Theme.Heading, focus.Name)
	x = line.Text(x+2, 0, state, summary.StateText)
	y++
	switch reason := summary.Reason; {
	case reason == "" && summary.Device != "":
		x = line.Text(x, 0, c.Theme.Muted, " on "+summary.Device)
		if precision := focus.Status.Precision; precision != "" && x+2+len(precision) <= line.W {
			line.Text(x, 0, c.Theme.Muted, ", "+precision)
		}
	case reason == "":
	case x+2+c.Width(reason) <= line.W:
		line.Text(x, 0, state, ": "+reason)
	default:
		y += c.Sentence(y, screen.Sentence{Spans: screen.Plain(state, reason), MaxLines: 3})
	}
	for _, caution := range m.cautions() {
		y += c.Sentence(y, screen.Sentence{Spans: screen.Plain(c.Theme.Warning, caution), MaxLines: 2})
	}
	if slices.ContainsFunc(m.curves, (*curve).loading) {
		c.Right(y-1, c.Theme.Muted, "  reading the log")
	}
	if c.H >= roomy {
		y++
	}
	return y
}

func timeLeft(status run.Status) string {
	switch left, atLeast := status.TimeLeft(); {
	case left == 0:
		return ""
	case atLeast:
		return "at least " + run.ShortDuration(left) + " left"
	default:
		return "about " + run.ShortDuration(left) + " left"
	}
}

// cautions are whatever could make the charts mislead, each said once.
func (m *Model) cautions() []string {
	var cautions []string
	add := func(caution string) {
		if caution != "" && !slices.Contains(cautions, caution) {
			cautions = append(cautions, caution)
		}
	}
	pieces := 0
	for _, c := range m.curves {
		add(c.Status.Notice)
		if own := c.own().pieces; pieces == 0 {
			pieces = own
		} else if own != 0 && own != pieces && (m.page == overviewPage || m.page == perplexityPage) {
			add("The vocabularies differ, so compare Loss (per character), not perplexity.")
		}
	}
	if err := m.focus().trouble(); err != nil {
		add(err.Error())
	}
	return cautions
}

func (c *curve) loading() bool {
	return slices.ContainsFunc(c.phases, func(p phase) bool { return !p.caughtUp })
}

// trouble is why some of the curve may be missing.
func (c *curve) trouble() error {
	for _, p := range c.phases {
		if p.err != nil {
			return p.err
		}
	}
	return c.lineage
}
