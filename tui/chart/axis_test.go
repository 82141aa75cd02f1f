package chart

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestVerticalAxesHoldTheDataAndTheirLabelsAreTrue(t *testing.T) {
	units := strings.NewReplacer("k", "e3", "M", "e6", "G", "e9")
	rapid.Check(t, func(t *rapid.T) {
		low := math.Pow(10, rapid.Float64Range(-6, 7).Draw(t, "magnitude"))
		data := Span{low, low * (1 + math.Pow(10, rapid.Float64Range(-2, 3).Draw(t, "spread")))}
		rows := rapid.IntRange(6, 60).Draw(t, "rows")
		a, unscale := evenAxis(data, rows), func(v float64) float64 { return v }
		if rapid.Bool().Draw(t, "log") {
			a = logAxis(Span{math.Log10(data.From), math.Log10(data.To)}, rows)
			unscale = func(v float64) float64 { return math.Pow(10, v) }
		}
		if unscale(a.From) > data.From*(1+1e-9) || unscale(a.To) < data.To*(1-1e-9) || len(a.ticks) == 0 {
			t.Fatalf("%+v does not serve %v", a, data)
		}
		for _, tick := range a.ticks {
			said, err := strconv.ParseFloat(units.Replace(tick.label), 64)
			if at := unscale(tick.at); err != nil || math.Abs(said-at) > 1e-6*at {
				t.Fatalf("%v is labelled %q", at, tick.label)
			}
		}
	})
}

func TestShortAndClock(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0", 4.271: "4.27", 14: "14", 999.7: "1k", 12345: "12.3k", 2.5e6: "2.5M", 0.0005: "5e-4", 0.00123: "1.23e-3", -0.25: "-0.25",
	} {
		if got := Short(value); got != want {
			t.Errorf("Short(%v) = %q, want %q", value, got, want)
		}
	}
	for seconds, want := range map[float64]string{0: "0", 90: "1m30s", 7200: "2h", 90000: "1d1h"} {
		if got := Clock(seconds); got != want {
			t.Errorf("Clock(%v) = %q, want %q", seconds, got, want)
		}
	}
}

func TestTheWholeWindowSeldomMovesWhileASeriesGrows(t *testing.T) {
	windows := map[Span]bool{}
	for end := 1000.0; end < 10_000; end++ {
		window := Whole(end, Count)
		if windows[window] = true; window.To < end || window.To > 1.2*end {
			t.Fatalf("the window for %v is %v", end, window)
		}
	}
	if len(windows) > 30 {
		t.Errorf("%d windows in a tenfold growth", len(windows))
	}
}

func TestZoomAndRevealStayInsideTheLimits(t *testing.T) {
	limits := Span{0, 100}
	for _, c := range []struct{ got, want Span }{
		{limits.Zoom(0.5, 80, limits), Span{40, 90}},
		{Span{70, 100}.Zoom(2, 70, limits), Span{40, 100}},
		{Span{10, 90}.Zoom(2, 50, limits), limits},
		{Span{40, 60}.Reveal(35, limits), Span{35, 55}},
		{Span{40, 60}.Reveal(-5, limits), Span{0, 20}},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}
