package curves

import (
	"math"

	"anuvad/tui/chart"
)

const (
	// A key moves the cursor to the next validation, but by no less and no more than these shares of the window.
	shortestStride, longestStride = 0.01, 0.125
	// narrowestZoom is the least share of the whole that a window shows.
	narrowestZoom = 1e-5
)

// viewport is the part of the horizontal axis that all charts show, and the cursor on it.
type viewport struct {
	axis   axis
	part   chart.Span // empty for the whole
	cursor *float64   // nil follows the latest values
}

func (v *viewport) zoomed() bool { return v.part.Width() > 0 }

func (v *viewport) reset() { v.part, v.cursor = chart.Span{}, nil }

// end is where the longest curve ends.
func (m *Model) end() float64 {
	end := 0.0
	for _, c := range m.curves {
		end = max(end, c.end(m.axis))
	}
	return end
}

func (m *Model) whole() chart.Span { return chart.Whole(m.end(), m.axis.unit()) }

// window is what the charts show. Zoomed in with no cursor, it keeps up with training, half a window at a time.
func (m *Model) window() chart.Span {
	switch {
	case !m.zoomed():
		return m.whole()
	case m.cursor != nil:
		return m.part
	}
	half := m.part.Width() / 2
	to := max(math.Ceil(m.end()/half), 2) * half
	return chart.Span{From: to - 2*half, To: to}
}

// now is the position that the figures are for.
func (m *Model) now() float64 {
	if m.cursor != nil {
		return *m.cursor
	}
	return math.Inf(1)
}

func (m *Model) moveTo(x float64) {
	x = chart.Span{To: m.end()}.Clamp(x)
	if m.zoomed() {
		m.part = m.window().Reveal(x, m.whole())
	}
	m.cursor = &x
}

// step moves the cursor right for 1, or left for -1.
func (m *Model) step(way float64) {
	from, width := min(m.now(), m.end()), m.window().Width()
	nearest := from + way*shortestStride*width
	if m.cursor == nil {
		nearest = from
	}
	to := from + way*longestStride*width
	for _, p := range m.focus().along(m.axis) {
		validations := p.series(bleu, "")
		i := validations.Latest(nearest)
		if way > 0 {
			i++
		}
		if i >= 0 && i < validations.Y.Len() && way*validations.X(i) < way*to {
			to = validations.X(i)
		}
	}
	m.moveTo(to)
}

func (m *Model) zoom(factor float64) {
	window, whole := m.window(), m.whole()
	if window.Width()*factor < narrowestZoom*whole.Width() {
		return
	}
	if m.part = window.Zoom(factor, min(m.now(), m.end()), whole); m.part == whole {
		m.part = chart.Span{}
	}
}

func (m *Model) toBest() {
	own := m.focus().along(m.axis)[len(m.focus().phases)-1]
	if best, ok := own.events.Best(); ok {
		m.moveTo(own.x(best.Point))
	} else {
		m.host.Say("%s has no best checkpoint yet", m.focus().Name)
	}
}

// nextAxis keeps the cursor and the window on the same moments of the run in focus.
func (m *Model) nextAxis() {
	from, to := m.axis, (m.axis+1)%axisCount
	convert := func(x float64) float64 { return m.focus().convert(x, from, to) }
	if m.zoomed() {
		window := m.window()
		m.part = chart.Span{From: convert(window.From), To: convert(window.To)}
	}
	if m.cursor != nil {
		m.cursor = new(convert(*m.cursor))
	}
	m.axis = to
}
