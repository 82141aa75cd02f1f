package chart

import (
	"math"
	"slices"
)

// Unit says what the horizontal axis counts, which decides where its ticks fall and how they are written.
type Unit int

const (
	// Count has ticks on round numbers.
	Count Unit = iota
	// Seconds has ticks on round minutes, hours and days.
	Seconds
)

// axis is a span, in scaled values, with its labelled ticks.
type axis struct {
	Span
	ticks []tick
}

type tick struct {
	at    float64
	label string
}

func (a axis) fraction(value float64) float64 { return (value - a.From) / a.Width() }
func (a axis) value(fraction float64) float64 { return a.From + fraction*a.Width() }

// roundStep returns the smallest of 1, 2 or 5 times a power of ten that is at least rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= rough*(1-1e-9) {
			return multiple * power
		}
	}
	return 10 * power
}

const minute, hour, day = 60, 3600, 86400

var clockSteps = []float64{
	1, 2, 5, 10, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
	hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour,
}

func (u Unit) step(rough float64) float64 {
	if u == Count {
		return roundStep(rough)
	}
	if i, _ := slices.BinarySearch(clockSteps, rough); i < len(clockSteps) {
		return clockSteps[i]
	}
	return day * roundStep(max(rough/day, 1))
}

// linear puts a tick on each multiple of step in the span.
func (u Unit) linear(span Span, step float64) axis {
	a := axis{Span: span}
	const slack = 1e-6 // 0.3 / 0.1 is a little under 3
	first, last := math.Ceil(span.From/step-slack), math.Floor(span.To/step+slack)
	for i := range int(last-first) + 1 {
		at := (first + float64(i)) * step
		label := tickLabel(at, step, max(math.Abs(span.From), math.Abs(span.To)))
		if u == Seconds {
			label = Clock(at)
		}
		a.ticks = append(a.ticks, tick{at, label})
	}
	return a
}

// evenAxis fits the data with ticks on whole rows, the same number of rows apart, choosing the spacing that wastes
// the least height. Ticks between rows would be labelled up to half a row from where they are.
func evenAxis(data Span, rows int) axis {
	if data.Width() <= 1e-6*math.Abs(data.To) {
		margin := math.Abs(data.To) / 10
		if data = (Span{data.From - margin, data.To + margin}); margin == 0 {
			data.To = 1
		}
	}
	var best axis
	for apart := max(min(rows/3, 2+rows/16), 1); apart <= max(min((rows-1)/2, 3+rows/8), 1); apart++ {
		intervals := float64(rows-1) / float64(apart)
		for step := roundStep(data.Width() / intervals); ; step = roundStep(step * 1.5) {
			perRow := step / float64(apart)
			from := math.Floor(data.From/perRow) * perRow
			if data.From >= 0 && data.To <= step*intervals {
				from = 0
			}
			span := Span{from, from + step*intervals}
			if span.To < data.To {
				continue
			}
			if best.ticks == nil || span.Width() < best.Width() {
				best = Count.linear(span, step)
			}
			break
		}
	}
	return best
}

// logAxis fits data given as logarithms, with as many round values for ticks as the rows have room for.
func logAxis(data Span, rows int) axis {
	// The ends move in jumps, so that a growing series seldom redraws the whole chart.
	jump := roundStep(max(data.Width(), 0.01) / 16)
	a := axis{Span: Span{math.Floor(data.From/jump) * jump, (math.Floor(data.To/jump) + 1) * jump}}
	room := max(rows/2, 2)
	if a.Width() < 0.6 {
		values := Span{math.Pow(10, a.From), math.Pow(10, a.To)}
		for _, t := range Count.linear(values, roundStep(values.Width()/float64(room))).ticks {
			a.ticks = append(a.ticks, tick{math.Log10(t.at), t.label})
		}
		return a
	}
	for _, multiples := range [][]float64{{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}} {
		a.ticks = nil
		for power := math.Floor(a.From); power <= a.To; power++ {
			for _, multiple := range multiples {
				if at := power + math.Log10(multiple); a.Contains(at) {
					a.ticks = append(a.ticks, tick{at, Short(math.Pow(10, at))})
				}
			}
		}
		if len(a.ticks) <= room {
			break
		}
	}
	return a
}
