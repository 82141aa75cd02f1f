package curves

import (
	"fmt"
	"math"
	"strings"
	"time"

	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/chart"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

const absent = "–"

// drawFigures draws a row of values for each run, the latest or those at the cursor, and returns the rows it took.
// It is the charts' legend too.
func (m *Model) drawFigures(c *screen.Canvas) int {
	names, prefix := 0, lineup.SharedPrefix(m.curves, func(c *curve) string { return c.Name })
	for _, curve := range m.curves {
		names = max(names, c.Width(curve.Name[len(prefix):])+4)
	}
	if len(m.curves) == 1 {
		names = 0
	}
	number := func(title string, width, drop int) screen.Column {
		return screen.Column{Title: title, Width: max(width, len(title)), Right: true, Drop: drop, Grow: true, Max: max(width, len(title)) + 2}
	}
	columns := screen.FitColumns(c.W,
		screen.Column{Title: prefix, Width: min(names, c.W*2/5)},
		number("epoch", 5, 0), number("step", 7, 5), number("time", 6, 4),
		number("train ppl", 0, 2), number("dev ppl", 0, 0), number("dev BLEU", 0, 0),
		number("best ckpt", 0, 1),
		number("length", 0, 7), number("loops", 0, 8), number("tokens/s", 0, 3), number("memory", 7, 6), number("rate", 6, 9),
	)
	columns.Header(c)
	rows := min(len(m.curves), max(c.H/6, 3))
	m.legend.Quiet = len(m.curves) == 1
	m.legend.Draw(c.Sub(0, 1, c.W, rows), len(m.curves), func(row *screen.Canvas, i int) {
		curve, line := m.curves[i], chart.Series{}
		if m.needsSymbols(c.Theme) {
			line.Symbol = curve.Symbol()
		}
		cells := []screen.Span{{Text: line.Stroke() + " " + curve.Name[len(prefix):], Style: curve.Style(c.Theme)}}
		style := c.Theme.Heading
		if m.cursor != nil {
			style = c.Theme.Accent
		} else if len(m.curves) > 1 {
			style = themes.Style{}
		}
		for _, text := range m.figures(curve) {
			cells = append(cells, screen.Span{Text: text, Style: style})
			if strings.HasPrefix(text, string(bestGlyph)) {
				cells[len(cells)-1].Style.Fg = c.Theme.Best.Fg
			}
		}
		columns.Draw(row, cells...)
	})
	var more []string
	if hidden := len(m.curves) - rows; hidden > 0 {
		more = append(more, fmt.Sprintf("%d more, which ] and [ scroll to", hidden))
	}
	if waiting := len(m.lineup.Members) - len(m.curves); waiting > 0 {
		more = append(more, fmt.Sprintf("%d yet to start", waiting))
	}
	if len(more) > 0 {
		rows++
		c.Text(0, rows, c.Theme.Muted, "and "+strings.Join(more, "; "))
	}
	return 1 + rows
}

// figures are in the order of the columns. A run that ended before the cursor shows where it ended.
func (m *Model) figures(c *curve) []string {
	at := func(a axis) float64 { return c.convert(m.now(), m.axis, a) }
	best := absent
	p := c.along(m.axis)[c.phaseAt(m.axis, m.now())]
	if _, score, ok := p.best(p.series(bleu, m.direction)); ok {
		best = string(bestGlyph) + " " + written(bleu, score)
	}
	return []string{
		fmt.Sprintf("%.1f", at(byEpoch)), fmt.Sprintf("%.0f", at(byStep)), duration(at(byTime)),
		m.figure(c, trainPerplexity, ""), m.figure(c, devPerplexity, ""), m.figure(c, bleu, m.direction), best,
		m.figure(c, lengthRatio, ""), m.figure(c, looping, ""), m.figure(c, speed, ""), m.figure(c, memory, ""),
		m.figure(c, learningRate, ""),
	}
}

// duration keeps the seconds for the first hour.
func duration(seconds float64) string {
	if seconds < time.Hour.Seconds() {
		return chart.Clock(seconds)
	}
	return run.ShortDuration(run.Point{Elapsed: seconds}.Trained())
}

func (m *Model) figure(c *curve, shown measure, direction string) string {
	return written(shown, c.value(shown, direction, m.axis, m.now()))
}

func written(shown measure, value float64) string {
	switch {
	case math.IsNaN(value):
		return absent
	case shown == bleu:
		return fmt.Sprintf("%.1f", value)
	case shown == memory && value >= 1000:
		return fmt.Sprintf("%.1f GB", value/1000)
	case shown == memory:
		return fmt.Sprintf("%.0f MB", value)
	case shown == lengthRatio, (shown == trainPerplexity || shown == devPerplexity) && value < 100:
		return fmt.Sprintf("%.2f", value)
	}
	return chart.Short(value)
}
