package chart

import (
	"cmp"
	"math"

	"anuvad/themes"
	"anuvad/tui/screen"
)

// plot places data on a canvas. The ends of the vertical axis lie in the middle of the top and bottom rows, level
// with their labels.
type plot struct {
	*screen.Canvas
	columns, rows int // of the area inside the axes
	x, y          axis
	dots          dots
}

// symbolRoom is the number of cells between a line's symbols.
const symbolRoom = 14

// lastDot is the rightmost column of dots.
func (p plot) lastDot() float64 { return float64(p.columns*dotsAcross - 1) }

func (p plot) column(x float64) int {
	return gutter + int(math.Round(p.x.fraction(x)*p.lastDot()))/dotsAcross
}

// dotRow may lie outside the plot, but only just, so that a wild value costs no time.
func (p plot) dotRow(y float64) int {
	row := dotsDown/2 - 0.5 + (1-p.y.fraction(y))*float64((p.rows-1)*dotsDown)
	return int(math.Floor(Span{-1, float64(p.rows * dotsDown)}.Clamp(row + 0.49)))
}

func (p plot) inside(dotRow int) bool { return dotRow >= 0 && dotRow < p.rows*dotsDown }

func (p plot) frame() {
	lines, labels := p.Theme.Border, p.Theme.Muted
	for row := range p.rows {
		p.Set(gutter-1, row, lines, '│')
	}
	p.Set(gutter-1, p.rows, lines, '╰')
	for column := range p.columns {
		p.Set(gutter+column, p.rows, lines, '─')
	}

	previous := math.MaxInt
	for _, t := range p.y.ticks {
		if row := p.dotRow(t.at) / dotsDown; row < previous && len(t.label) < gutter {
			p.Text(max(gutter-2-len(t.label), 0), row, labels, t.label)
			p.Set(gutter-1, row, lines, '┤')
			previous = row
		}
	}
	free := 0
	for _, t := range p.x.ticks {
		column := p.column(t.at)
		p.Set(column, p.rows, lines, '┬')
		if start := min(column-len(t.label)/2, p.W-len(t.label)); start >= free {
			p.Text(start, p.rows+1, labels, t.label)
			free = start + len(t.label) + 1
		}
	}
}

func (p plot) rule(x float64, glyph rune, style themes.Style) {
	if p.x.Contains(x) {
		for row := range p.rows {
			p.Set(p.column(x), row, style, glyph)
		}
	}
}

// caption writes a label at the top of a rule: on its right, or on its left when there is no room.
func (p plot) caption(x float64, label string, style themes.Style) {
	if !p.x.Contains(x) {
		return
	}
	start, length := p.column(x)+1, p.Width(label)
	if start+length > p.W {
		start = max(start-1-length, gutter)
	}
	p.Text(start, 0, style, label)
}

func (p plot) point(x, y float64, glyph rune, style themes.Style) {
	if p.x.Contains(x) && finite(y) && p.inside(p.dotRow(y)) {
		p.Set(p.column(x), p.dotRow(y)/dotsDown, style, glyph)
	}
}

// between is the height at a column of the straight line from a to b.
func between(a, b sample, column float64) float64 {
	return a.mean + (b.mean-a.mean)*(column-a.column)/(b.column-a.column)
}

// line joins the samples' means, and stretches each column to its sample's extremes.
func (p plot) line(samples []sample, dotted bool, style themes.Style) {
	last := p.lastDot()
	drawn, lastColumn, lastRow := 0, -1, -1
	stroke := func(column float64, from, to float64) {
		if column < 0 || column > last {
			return
		}
		x, end := int(column), p.dotRow(to)
		for y := p.dotRow(from); ; y += cmp.Compare(end, y) {
			if x != lastColumn || y != lastRow {
				if p.inside(y) && (!dotted || drawn%2 == 0) {
					p.dots.set(x, y, &style)
				}
				drawn, lastColumn, lastRow = drawn+1, x, y
			}
			if y == end {
				return
			}
		}
	}
	for i, s := range samples {
		if i > 0 && samples[i-1].column < s.column {
			p.join(samples[i-1], s, stroke)
		}
		stroke(s.column, s.high, s.low)
	}
}

// join strokes the columns from a to b. Each takes the rows that the line passes while it is nearest, so the line
// is one dot thick at any slope.
func (p plot) join(a, b sample, stroke func(column, from, to float64)) {
	dotHeight := p.y.Width() / float64((p.rows-1)*dotsDown)
	slope := (b.mean - a.mean) / (b.column - a.column)
	reach := max(0, 0.5-0.5*dotHeight/math.Abs(slope))
	for column := max(a.column, 0); column <= min(b.column, p.lastDot()); column++ {
		stroke(column, between(a, b, max(column-reach, a.column)), between(a, b, min(column+reach, b.column)))
	}
}

// symbols puts the glyph on the line at intervals, staggered by the line's index so that lines which run together
// all show theirs. A line too short to reach the first gets one at its end.
func (p plot) symbols(samples []sample, glyph rune, index int, style themes.Style) {
	if glyph == 0 || len(samples) == 0 {
		return
	}
	last := p.lastDot()
	put := func(column, y float64) { p.point(p.x.value(column/last), y, glyph, style) }
	next, placed := 1, false
	for column := float64((3 + 3*index) % symbolRoom * dotsAcross); column <= last; column += symbolRoom * dotsAcross {
		for next < len(samples) && samples[next].column < column {
			next++
		}
		if next < len(samples) && samples[next-1].column <= column {
			put(column, between(samples[next-1], samples[next], column))
			placed = true
		}
	}
	if end := samples[len(samples)-1]; !placed {
		put(end.column, end.mean)
	}
}
