package table

import (
	"fmt"
	"strings"

	"anuvad/experiments/run"
)

// Describe tells all that is known of one cell, a subject on each line.
func (t *Table) Describe(row Row, c *Cell) []string {
	var lines []string
	if c.Summary != nil {
		lines = append(lines, t.describeScore(row, c), fmt.Sprintf("length ratio %.2f · %.1f%% loop · %.1f%% in the wrong script",
			c.LengthRatio, 100*c.Loops, 100*c.WrongScript))
		if c.Unified != nil {
			lines[1] += " · " + t.Metric.Format(*c.Unified) + " with spellings unified"
		}
	}
	if len(c.Runs) == 1 && c.Summary != nil {
		return lines
	}
	seeds := make([]string, len(c.Runs))
	for i, seed := range c.Runs {
		if seeds[i] = t.describeSeed(seed); len(c.Runs) > 1 {
			seeds[i] = fmt.Sprintf("seed %d: %s", seed.Seed, seeds[i])
		}
	}
	return append(lines, strings.Join(seeds, " · "))
}

func (t *Table) describeScore(row Row, c *Cell) string {
	low, high := c.estimate.Interval()
	text := fmt.Sprintf("%s %s (95%%: %s to %s)", t.Metric.Title(), t.Metric.Format(c.Score), t.Metric.Format(low), t.Metric.Format(high))
	switch {
	case c.Comparison != nil:
		text += fmt.Sprintf(" · %s, %s, against %s", signed(t.Metric, c.Comparison.Difference), c.Comparison, row.Baseline().System)
	case c.OtherSentences:
		text += " · on other sentences than the rest of its row"
	case c.Baseline:
		text += " · the baseline"
	}
	return text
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
