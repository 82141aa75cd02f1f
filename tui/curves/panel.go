package curves

import (
	"slices"

	"anuvad/themes"
	"anuvad/tui/chart"
	"anuvad/tui/screen"
)

var titles = [measureCount]string{
	devPerplexity: "Perplexity", bleu: "Dev BLEU", lossPerChar: "Dev loss per character",
	lengthRatio: "Output length over reference", learningRate: "Learning rate", speed: "Tokens per second",
	memory: "Memory, MB",
}

// smoothings are shares of a chart's width. At first only what is logged every second is smoothed: dev scores do
// swing, and that should show.
var smoothings = []struct {
	name               string
	steps, validations float64
}{
	{"training smoothed", 0.02, 0},
	{"smoothed", 0.06, 0.06},
	{"much smoothed", 0.15, 0.15},
	{"not smoothed", 0, 0},
}

func (m *Model) nextSmoothing() {
	m.smoothing = (m.smoothing + 1) % len(smoothings)
	m.host.Say("Curves: %s", smoothings[m.smoothing].name)
}

// drawPanel draws one measure of every run under a title. Perplexity has training's beside it.
func (m *Model) drawPanel(c *screen.Canvas, shown measure, direction string) {
	if c.H == 0 {
		return
	}
	plot := chart.Chart{
		Window: m.window(), Unit: m.axis.unit(), Cursor: m.cursor, OnClick: m.moveTo,
		Log:      m.logarithmic(shown),
		FromZero: shown.ofSteps(),
	}
	// The run in focus comes last, and so lies on top.
	others := slices.Delete(slices.Clone(m.curves), m.legend.Cursor, m.legend.Cursor+1)
	curves := append(others, m.focus())
	owners := phaseOwners(curves)
	for _, curve := range curves {
		for i, p := range curve.along(m.axis) {
			if owners[p.record] != curve {
				continue
			}
			if shown == devPerplexity {
				plot.Series = append(plot.Series, m.line(c.Theme, curve, p, trainPerplexity, ""))
			}
			line := m.line(c.Theme, curve, p, shown, direction)
			plot.Series = append(plot.Series, line)
			plot.Marks = append(plot.Marks, m.rules(c.Theme, curve, p, i > 0, !shown.ofSteps() || m.page != overviewPage)...)
			if x, y, ok := p.best(line); ok && !shown.ofSteps() {
				if len(m.curves) == 1 {
					line.Style.Fg = c.Theme.Best.Fg
				}
				plot.Marks = append(plot.Marks, chart.Mark{X: x, Y: y, Glyph: bestGlyph, Style: line.Style})
			}
		}
	}
	m.drawTitle(c, shown, direction, plot.Log)
	plot.Draw(c.Below(1))
	c.OnWheel(func(notches int) { m.zoom([]float64{0.8, 1, 1.25}[min(max(notches, -1), 1)+1]) })
	if !slices.ContainsFunc(plot.Series, func(s chart.Series) bool { return s.Y.Len() > 0 }) {
		c.Sub(7, 0, c.W-7, c.H).Centre((c.H-1)/2, c.Theme.Muted, "not validated yet")
	}
}

// phaseOwners says in whose colour a phase that several curves share is drawn: its own run's, or else the last's.
func phaseOwners(curves []*curve) map[*record]*curve {
	owners := map[*record]*curve{}
	for _, c := range curves {
		for _, p := range c.phases {
			if owner := owners[p.record]; owner == nil || owner.own() != p.record {
				owners[p.record] = c
			}
		}
	}
	return owners
}

// logarithmic is so at first for perplexity alone, which is also all that the overview lets the user flip.
func (m *Model) logarithmic(shown measure) bool {
	if shown == devPerplexity {
		return !m.flipped[m.page]
	}
	return m.flipped[m.page] && m.page != overviewPage
}

func (m *Model) line(theme *themes.Theme, c *curve, p placed, shown measure, direction string) chart.Series {
	line := p.series(shown, direction)
	line.Style, line.Smoothing = c.Style(theme), smoothings[m.smoothing].validations
	if shown.ofSteps() {
		line.Smoothing = smoothings[m.smoothing].steps
	}
	alone := len(m.curves) == 1
	switch {
	case shown == trainPerplexity:
		line.SteepStart, line.Dotted = p.start == 0, !alone || theme.Colourless()
		if alone {
			line.Style = c.SecondStyle(theme)
		}
	case m.needsSymbols(theme) || line.Y.Len() == 1 && !shown.ofSteps():
		line.Symbol = c.Symbol()
	}
	return line
}

func (m *Model) needsSymbols(theme *themes.Theme) bool {
	return len(m.curves) > 1 && (theme.Colourless() || len(m.curves) > len(theme.SeriesStyles))
}

// rules mark where a phase begins and where it met a NaN.
func (m *Model) rules(theme *themes.Theme, c *curve, p placed, continues, labelled bool) []chart.Mark {
	var marks []chart.Mark
	if continues {
		mark := chart.Mark{X: p.start, Rule: true, Glyph: '┊', Style: theme.Muted}
		if len(m.curves) > 1 {
			mark.Style = c.Style(theme)
		}
		if labelled && c == m.focus() {
			mark.Label = p.name
		}
		marks = append(marks, mark)
	}
	for _, nan := range p.nans {
		marks = append(marks, chart.Mark{X: p.x(nan), Rule: true, Glyph: '╎', Label: "NaN", Style: theme.Bad})
	}
	return marks
}

const bestGlyph = '★'

// drawTitle also explains the lines, as far as the figures above do not.
func (m *Model) drawTitle(c *screen.Canvas, shown measure, direction string, log bool) {
	title := titles[shown]
	var key []screen.Span
	note := func(text string) { key = append(key, screen.Span{Text: " " + text + " ", Style: c.Theme.Muted}) }
	stroke := func(of measure, name string) {
		line := m.line(c.Theme, m.focus(), m.focus().along(m.axis)[0], of, "")
		if line.Symbol = 0; len(m.curves) > 1 {
			line.Style = c.Theme.Text
		}
		key = append(key, screen.Span{Text: " " + line.Stroke(), Style: line.Style})
		note(name)
	}
	switch directions := m.lineup.Directions(); {
	case shown == devPerplexity:
		stroke(devPerplexity, "dev")
		stroke(trainPerplexity, "train")
	case shown != bleu:
	case m.page == directionsPage:
		title = direction
		for _, curve := range m.curves {
			if score := m.figure(curve, bleu, direction); score != absent {
				key = append(key, screen.Span{Text: " " + score + " ", Style: curve.Style(c.Theme)})
			}
		}
	case direction != "":
		note(direction)
	case len(directions) > 1:
		note("mean of directions")
	case len(directions) == 1:
		note(directions[0])
	}
	if log {
		note("log")
	}
	c.Rule(0, title)
	x := c.Width(title) + 3
	for _, span := range key {
		if x+c.Width(span.Text) > c.W {
			break
		}
		x = c.Spans(x, 0, span)
	}
}
