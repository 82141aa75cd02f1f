package chart

import (
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"anuvad/themes"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

func seriesOf(n int, y func(i int) float64) Series {
	s := Series{X: func(i int) float64 { return float64(i) }, Y: &Values{}}
	for i := range n {
		s.Y.Append(y(i))
	}
	return s
}

func drawn(c Chart, w, h int) *screen.Frame {
	canvas := screen.NewCanvas(w, h, screen.Look{Theme: themes.BuiltIn("monochrome")})
	c.Draw(canvas)
	return canvas.Frame()
}

func text(c Chart, w, h int) string { return screentest.Text(drawn(c, w, h)) }

func hasDots(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r&^0xff == blankBraille })
}

func TestLinesMarksAndCursorWithoutColour(t *testing.T) {
	fast := seriesOf(900, func(i int) float64 { return 3 + 2000/float64(10+i) })
	slow := seriesOf(700, func(i int) float64 { return 8 + 9000/float64(30+i) })
	train := seriesOf(900, func(i int) float64 { return 1 + 900/float64(1+i) })
	fast.Symbol, slow.Symbol, train.Dotted, train.SteepStart = '●', '▲', true, true
	golden.RequireEqual(t, text(Chart{
		Series: []Series{fast, slow, train}, Window: Whole(899, Seconds), Unit: Seconds, Log: true, Cursor: new(750.0),
		Marks: []Mark{{X: 300, Rule: true, Glyph: '┊', Label: "phase2"}, {X: 899, Y: fast.Y.At(899), Glyph: '★'}},
	}, 70, 16))
}

func TestALevelLineLiesBesideItsLabel(t *testing.T) {
	ramp := seriesOf(2, func(i int) float64 { return float64(40 * i) })
	level := seriesOf(2, func(int) float64 { return 30 })
	for line := range strings.Lines(text(Chart{Series: []Series{ramp, level}, Window: Span{0, 1}}, 60, 15)) {
		if isLevel := strings.Contains(line, strings.Repeat("⠒", 20)); isLevel != strings.Contains(line, " 30 ┤") {
			t.Errorf("the line at 30 and the label 30 are on different rows: %s", line)
		}
	}
}

func TestOneSpikeInAMillionShowsUnlessSmoothed(t *testing.T) {
	s := seriesOf(1_000_000, func(i int) float64 {
		if i == 654_321 {
			return 100
		}
		return 1
	})
	c := Chart{Series: []Series{s}, Window: Whole(1e6, Count)}
	if top, _, _ := strings.Cut(text(c, 80, 13), "\n"); !strings.Contains(top, "100 ┤") || !hasDots(top) {
		t.Errorf("the spike does not reach the top row: %s", top)
	}
	c.Series[0].Smoothing = 0.05
	if shown := text(c, 80, 13); strings.Contains(shown, "100 ┤") {
		t.Errorf("smoothing left the spike:\n%s", shown)
	}
}

func TestSmoothingLeavesAStraightLineWhereItIs(t *testing.T) {
	x := axis{Span: Span{0, 99}}
	s := seriesOf(100, func(i int) float64 { return float64(200 - i) })
	s.Smoothing = 0.2
	for i, got := range s.sample(x, 100, Chart{}.scale) {
		if math.Abs(got.mean-s.Y.At(i)) > 1e-9 {
			t.Fatalf("point %d moved from %v to %v", i, s.Y.At(i), got.mean)
		}
	}
}

func TestAWindowBetweenTwoPointsShowsTheLineThatJoinsThem(t *testing.T) {
	s := seriesOf(2, func(i int) float64 { return float64(1000 * i) })
	shown := text(Chart{Series: []Series{s}, Window: Span{0.5, 0.6}}, 60, 13)
	if !hasDots(shown) || !strings.Contains(shown, "560 ┤") {
		t.Errorf("want a line from 500 to 600:\n%s", shown)
	}
}

func TestAClickGivesThePositionUnderIt(t *testing.T) {
	var clicked []float64
	frame := drawn(Chart{Window: Span{100, 200}, OnClick: func(x float64) { clicked = append(clicked, x) }}, gutter+51, 10)
	for _, column := range []int{0, gutter + 25, gutter + 50} {
		frame.Click(column, 3)
	}
	if len(clicked) != 3 || clicked[0] != 100 || clicked[1] != 150 || clicked[2] != 200 {
		t.Errorf("clicked %v, want 100, 150 and 200", clicked)
	}
}

func TestAnySeriesDrawsAndShowsIfItCan(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-1e30, 1e30), rapid.Float64Range(0, 50), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), 0, 1e300}))
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 0, 200).Draw(t, "values")
		s := seriesOf(len(values), func(i int) float64 { return values[i] })
		c := Chart{Series: []Series{s}, Window: Whole(float64(len(values)), Count), Log: rapid.Bool().Draw(t, "log")}
		w, h := rapid.IntRange(0, 90).Draw(t, "w"), rapid.IntRange(0, 30).Draw(t, "h")
		drawable := false
		for i := range values {
			drawable = drawable || finite(c.scale(s.Y.At(i)))
		}
		if shown := text(c, w, h); hasDots(shown) != (drawable && w >= minWidth && h >= minHeight) {
			t.Fatalf("drawable is %v, and it shows:\n%s", drawable, shown)
		}
	})
}
