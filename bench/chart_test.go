//go:build bench

package bench

import (
	"math"
	"slices"
	"testing"
	"time"

	"anuvad/themes"
	"anuvad/tui/chart"
	"anuvad/tui/screen"
)

func TestTargetChartOfAMillionPoints(t *testing.T) {
	const points, target = 1_000_000, 3 * time.Millisecond
	series := chart.Series{X: func(i int) float64 { return float64(i) }, Y: &chart.Values{}}
	for i := range points {
		series.Y.Append(3 + 1e4/float64(i+1) + math.Sin(float64(i)))
	}
	canvas := screen.NewCanvas(200, 50, screen.Look{Theme: themes.BuiltIn("dark")})
	plot := chart.Chart{Series: []chart.Series{series}, Window: chart.Whole(points, chart.Count), Log: true}
	times := make([]time.Duration, 101)
	for i := range times {
		start := time.Now()
		plot.Draw(canvas)
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	median := times[len(times)/2]
	t.Logf("a 200x50 chart of a million points: %v (target %v)", median, target)
	if median > target {
		t.Fail()
	}
}
