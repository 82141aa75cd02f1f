package chart

import (
	"math"
	"sort"

	"anuvad/themes"
)

// Series is one line.
type Series struct {
	X     func(i int) float64 // where measurement i lies; it never decreases
	Y     *Values
	Style themes.Style
	// Dotted draws a lighter line, which other lines cover.
	Dotted bool
	// Symbol, if set, is repeated along the line, to tell it from the others without colour.
	Symbol rune
	// Smoothing is how far, as a share of the chart's width, each point is averaged with its neighbours.
	Smoothing float64
	// SteepStart lets the beginning of the line leave the top of the chart, so that it does not flatten the rest.
	SteepStart bool
}

// Latest returns the index of the last measurement at or before x, or -1 if there is none.
func (s Series) Latest(x float64) int {
	return sort.Search(s.Y.Len(), func(i int) bool { return s.X(i) > x }) - 1
}

// Stroke is a short piece of the line, for a legend.
func (s Series) Stroke() string {
	side := "⠒"
	if s.Dotted {
		side = "⠂"
	}
	if s.Symbol == 0 {
		return side + side + side
	}
	return side + string(s.Symbol) + side
}

func (s Series) firstFrom(x float64) int {
	return sort.Search(s.Y.Len(), func(i int) bool { return s.X(i) >= x })
}

// sample stands for all the measurements that fall in one column of dots. Its heights are already scaled.
type sample struct {
	column          float64 // outside the chart for the neighbours that lead a line in and out
	low, high, mean float64
}

// sample reduces the series to at most one sample a column. Keeping each column's extremes keeps every spike.
func (s Series) sample(x axis, columns int, scale func(float64) float64) []sample {
	var samples []sample
	take := func(column float64, from, to int) {
		stretch := s.Y.summarise(from, to)
		low, high, mean := scale(float64(stretch.low)), scale(float64(stretch.high)), scale(stretch.mean())
		if !finite(mean) {
			return
		}
		if !finite(low) {
			low = mean
		}
		samples = append(samples, sample{column, low, high, mean})
	}
	last := float64(columns - 1)
	columnOf := func(i int) float64 { return math.Round(x.fraction(s.X(i)) * last) }

	from := s.firstFrom(x.value(-0.5 / last))
	if from > 0 {
		take(columnOf(from-1), from-1, from)
	}
	for from < s.Y.Len() {
		column := columnOf(from)
		if column > last {
			take(column, from, from+1)
			break
		}
		to := max(from+1, s.firstFrom(x.value((column+0.5)/last)))
		take(column, from, to)
		from = to
	}
	if s.Smoothing > 0 {
		return smooth(samples, s.Smoothing*float64(columns))
	}
	return samples
}

// smooth replaces each sample by a weighted mean of those within radius columns. The window narrows towards the
// ends so that it stays centred: a falling curve neither lags nor ends above its last value.
func smooth(samples []sample, radius float64) []sample {
	smoothed := make([]sample, len(samples))
	for i, centre := range samples {
		sum, weights := centre.mean, 1.0
		for d := 1; i-d >= 0 && i+d < len(samples); d++ {
			before, after := samples[i-d], samples[i+d]
			weight := 1 - (after.column-before.column)/2/radius
			if weight <= 0 {
				break
			}
			sum += weight * (before.mean + after.mean)
			weights += 2 * weight
		}
		mean := sum / weights
		smoothed[i] = sample{centre.column, mean, mean, mean}
	}
	return smoothed
}
