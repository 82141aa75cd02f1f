// Package chart draws line charts in braille.
//
// The cost of drawing follows the size of the chart, hardly the length of its series. Axes end on round values, so
// a growing series changes only a few cells from one frame to the next, which matters over SSH.
package chart

import (
	"math"

	"anuvad/themes"
	"anuvad/tui/screen"
)

// Chart is everything to draw in one frame.
type Chart struct {
	Series []Series
	Marks  []Mark
	// Window is the stretch of the horizontal axis to show. Whole gives one that holds everything.
	Window Span
	Unit   Unit
	// Log makes the vertical axis logarithmic; values of zero and below are then left out.
	Log bool
	// FromZero keeps zero on a linear vertical axis.
	FromZero bool
	// Cursor, if set, is where to draw a vertical line.
	Cursor *float64
	// OnClick is given the position on the horizontal axis that is clicked.
	OnClick func(x float64)
}

// Mark singles out a point or a moment.
type Mark struct {
	X, Y  float64
	Glyph rune
	// Rule draws Glyph from top to bottom behind the lines, instead of once at Y.
	Rule  bool
	Label string // written beside a rule
	Style themes.Style
}

const (
	// gutter is the width of the vertical axis with its labels. It is fixed so that stacked charts line up.
	gutter = 7
	// footer is the height of the horizontal axis with its labels.
	footer = 2
	// tickRoom is the least number of cells between horizontal ticks.
	tickRoom = 9
	// steepShare is the part of a series that SteepStart leaves out of the vertical axis.
	steepShare = 0.04

	minWidth, minHeight = gutter + 8, footer + 3
)

// Whole returns a window from zero to a round value at or a little beyond end.
func Whole(end float64, unit Unit) Span {
	if end <= 0 {
		return Span{0, 1}
	}
	step := unit.step(end / 16)
	return Span{0, math.Ceil(end/step) * step}
}

// Draw fills the canvas, or leaves it alone if it is too small.
func (c Chart) Draw(canvas *screen.Canvas) {
	if canvas.W < minWidth || canvas.H < minHeight || c.Window.Width() <= 0 {
		return
	}
	p := plot{Canvas: canvas, columns: canvas.W - gutter, rows: canvas.H - footer}
	p.x = c.Unit.linear(c.Window, c.Unit.step(c.Window.Width()/float64(max(p.columns/tickRoom, 3))))
	samples := make([][]sample, len(c.Series))
	for i, series := range c.Series {
		samples[i] = series.sample(p.x, p.columns*dotsAcross, c.scale)
	}
	p.y = c.verticalAxis(samples, p)

	p.frame()
	for _, mark := range c.Marks {
		if mark.Rule {
			p.rule(mark.X, mark.Glyph, mark.Style)
		}
	}
	if c.Cursor != nil {
		p.rule(*c.Cursor, '│', canvas.Theme.Text)
	}
	p.dots = newDots(p.columns, p.rows)
	for _, dotted := range []bool{true, false} {
		for i, series := range c.Series {
			if series.Dotted == dotted {
				p.line(samples[i], dotted, series.Style)
			}
		}
	}
	p.dots.paint(canvas.Sub(gutter, 0, p.columns, p.rows))
	for i, series := range c.Series {
		p.symbols(samples[i], series.Symbol, i, series.Style)
	}
	for _, mark := range c.Marks {
		if mark.Rule {
			p.caption(mark.X, mark.Label, mark.Style)
		} else {
			p.point(mark.X, c.scale(mark.Y), mark.Glyph, mark.Style)
		}
	}
	if c.OnClick != nil {
		canvas.OnClick(func(column, _ int) {
			c.OnClick(c.Window.Clamp(p.x.value(float64(column-gutter) / float64(p.columns-1))))
		})
	}
}

func (c Chart) scale(value float64) float64 {
	if c.Log {
		return math.Log10(value)
	}
	return value
}

// verticalAxis fits what is inside the window. It has no ticks when nothing is.
func (c Chart) verticalAxis(samples [][]sample, p plot) axis {
	data := Span{math.Inf(1), math.Inf(-1)}
	visible := Span{0, p.lastDot()}
	for i, series := range c.Series {
		all := samples[i]
		for j, s := range all {
			steep := series.SteepStart && c.Window.From <= 0 && s.column < steepShare*min(all[len(all)-1].column, visible.To)
			if visible.Contains(s.column) && !steep {
				data = data.including(s.low).including(s.high)
			}
			for _, edge := range []float64{visible.From, visible.To} {
				if j > 0 && all[j-1].column < edge && edge < s.column {
					data = data.including(between(all[j-1], s, edge))
				}
			}
		}
	}
	switch {
	case data.Width() < 0:
		return axis{Span: Span{0, 1}}
	case c.Log:
		return logAxis(data, p.rows)
	case c.FromZero:
		data = data.including(0)
	}
	return evenAxis(data, p.rows)
}
