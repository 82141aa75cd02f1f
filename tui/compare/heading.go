package compare

import (
	"anuvad/experiments/analysis"
	"anuvad/experiments/metrics"
	"anuvad/tui/screen"
)

// drawHeading names the systems and the sentences, and returns the canvas below.
func (m *Model) drawHeading(c *screen.Canvas) *screen.Canvas {
	const gap, mostRows = 3, 3
	title := m.comparison.Title()
	c.Right(0, c.Theme.Heading, title+" ")
	legend := c.Sub(1, 0, c.W-c.Width(title)-gap, mostRows)
	x, y := 0, 0
	for s, system := range m.comparison.Systems {
		score := ""
		if m.comparison.Scored() {
			score = " " + metrics.BLEU.Format(system.BLEU()) + " BLEU"
		}
		width := min(2+c.Width(system.Name)+len(score), legend.W)
		if x > 0 && x+width > legend.W {
			if y+1 == mostRows {
				legend.Text(x, y, c.Theme.Muted, "…")
				break
			}
			x, y = 0, y+1
		}
		end := legend.Sub(x, y, width-len(score), 1).Spans(0, 0, letter(c, s), screen.Span{Text: " " + system.Name})
		x = legend.Text(x+end, y, c.Theme.Muted, score) + gap
	}
	for _, notice := range m.comparison.Notices {
		y += c.Sentence(y+1, screen.Sentence{Spans: screen.Plain(c.Theme.Warning, notice), LabelWidth: 1, MaxLines: mostRows})
	}
	return c.Below(y + 1)
}

// letter is a system's short name, in its colour.
func letter(c *screen.Canvas, system int) screen.Span {
	style := c.Theme.Series(system)
	style.Bold = true
	return screen.Span{Text: analysis.Letter(system), Style: style}
}
