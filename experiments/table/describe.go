package table

import (
	"fmt"
	"strings"

	"anuvad/experiments/run"
)

// Describe tells all that is known of one cell, in at most three lines.
func (t *Table) Describe(row Row, c *Cell) []string {
	var lines, last []string
	if c.Summary != nil {
		format := t.Metric.Format
		low, high := c.estimate.Interval()
		lines = append(lines, fmt.Sprintf("%s %s (95%%: %s–%s) · length %.2f · %.1f%% loop · %.1f%% wrong script",
			t.Metric.Title(), format(c.Score), format(low), format(high), c.LengthRatio, 100*c.Loops, 100*c.WrongScript))
		switch {
		case c.Comparison != nil:
			lines = append(lines, fmt.Sprintf("%s against %s: %s", signed(t.Metric, c.Comparison.Difference), row.Baseline().System, c.Comparison))
		case c.OtherSentences:
			lines = append(lines, "Scored on other sentences than the rest of its row")
		case c.Baseline:
			lines = append(lines, "The row's baseline")
		}
		if tests := t.describeControls(c); tests != "" {
			last = append(last, "Controls "+tests)
		} else if test := c.AgainstReal; test != nil && !c.real.Baseline {
			last = append(last, fmt.Sprintf("%s against real tags: %s", signed(t.Metric, test.Difference), test))
		}
		if c.WATStyle != nil && format(*c.WATStyle) != format(c.Score) {
			last = append(last, "WAT-style "+format(*c.WATStyle))
		}
		if c.Unified != nil {
			last = append(last, format(*c.Unified)+" with spellings unified")
		}
	}
	for _, seed := range c.Runs {
		if len(c.Runs) > 1 {
			last = append(last, fmt.Sprintf("seed %d: %s", seed.Seed, t.describeSeed(seed)))
		} else if c.Summary == nil {
			last = append(last, t.describeSeed(seed))
		}
	}
	if last == nil {
		return lines
	}
	return append(lines, strings.Join(last, " · "))
}

func (t *Table) describeSeed(s *Seed) string {
	switch {
	case s.Score != nil:
		return t.Metric.Format(*s.Score)
	case s.shown.err != nil:
		return s.shown.err.Error()
	case s.shown.why == noReferences:
		return "its " + t.Split + " split has no references"
	case s.shown.why != "":
		return s.shown.why
	case s.State == run.Finished:
		return "it has no " + t.Split + " output"
	}
	text := string(s.State)
	if s.State == run.Running {
		text += fmt.Sprintf(", epoch %.1f", s.status.Epoch)
	}
	if s.soFar != nil {
		text += fmt.Sprintf(", dev BLEU %.1f so far", *s.soFar)
	}
	return text + around(": ", s.status.Reason, "")
}
