package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/metrics"
)

// View is which of its numbers each cell shows.
type View string

// The views.
const (
	Score    View = "score"
	Gain     View = "gain"
	PValue   View = "p"
	Length   View = "length"
	Loops    View = "loops"
	Script   View = "script"
	Unified  View = "unified"
	WATStyle View = "wat"
	Unseen   View = "unseen"
)

// Views lists the views, the default first.
func Views() []View {
	return []View{Score, Gain, PValue, Length, Loops, Script, Unified, WATStyle, Unseen}
}

// ParseView reads a view's name.
func ParseView(name string) (View, error) {
	if view := View(strings.ToLower(name)); slices.Contains(Views(), view) {
		return view, nil
	}
	return "", fmt.Errorf("cannot show %q: choose from %s", name, strings.Trim(fmt.Sprint(Views()), "[]"))
}

// Title says what the view shows of a metric.
func (v View) Title(metric metrics.Metric) string {
	return strings.ReplaceAll(map[View]string{
		Score:    "METRIC",
		Gain:     "METRIC minus the baseline's",
		PValue:   "p-value of METRIC against the baseline",
		Length:   "length ratio",
		Loops:    "% of outputs that loop",
		Script:   "% of outputs in the wrong script",
		Unified:  "METRIC with spellings unified",
		WATStyle: "WAT-style BLEU",
		Unseen:   "METRIC without sentences that training had",
	}[v], "METRIC", metric.Title())
}

// value is what a scored cell shows. The number is nil where the text is not one.
func (v View) value(c *Cell, metric metrics.Metric) (number *float64, text string) {
	printed := func(format string, value float64) (*float64, string) { return &value, fmt.Sprintf(format, value) }
	switch v {
	case Length:
		return printed("%.2f", c.LengthRatio)
	case Loops:
		return printed("%.1f", 100*c.Loops)
	case Script:
		return printed("%.1f", 100*c.WrongScript)
	case Unified:
		number = cmp.Or(c.Unified, &c.Score)
		return number, metric.Format(*number)
	case WATStyle:
		if c.WATStyle == nil {
			return nil, absent
		}
		return printed("%.1f", *c.WATStyle)
	case Unseen:
		if c.Unseen == nil {
			return nil, absent
		}
		return &c.Unseen.Score, metric.Format(c.Unseen.Score)
	case Gain, PValue:
		switch {
		case c.Baseline:
			return nil, "base"
		case c.Comparison == nil:
			return nil, absent
		case c.Comparison.Verdict == metrics.Identical:
			return nil, string(metrics.Identical)
		case v == PValue:
			return printed("%.3f", c.Comparison.P)
		}
		return &c.Comparison.Difference, signed(metric, c.Comparison.Difference)
	}
	return &c.Score, metric.Format(c.Score)
}

func signed(metric metrics.Metric, difference float64) string {
	if difference < 0 {
		return metric.Format(difference)
	}
	return "+" + metric.Format(difference)
}
