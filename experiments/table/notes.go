package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"anuvad/experiments/metrics"
)

var meanings = [][2]string{
	{MarkBest, "best on dev"}, {MarkBaseline, "baseline"}, {MarkBetter, "better"}, {MarkWorse, "worse"},
	{MarkIdentical, "identical outputs"}, {MarkTroubled, "1% or more loop or are in the wrong script"},
	{MarkOther, "other sentences: not comparable"},
	{MarkBelowReal, "worse than with real tags"}, {MarkAboveReal, "better than with real tags"}, {MarkLikeReal, "not significantly different from real tags"},
}

// explain writes the legend and the notes for what the entries hold.
func (s *Sheet) explain(t *Table, paper bool, views []View) {
	var marks string
	var legend, controls []string
	sources := map[int][]string{} // by the paper's year
	var tested, respelt, waiting bool
	for _, row := range s.Rows {
		for _, e := range row.Entries {
			if e.Cell == nil || e.detail {
				continue
			}
			marks += e.Marks
			tested = tested || e.Cell.Comparison != nil
			waiting = waiting || len(e.Cell.Scored()) < len(e.Cell.Runs)
			s.seeded = s.seeded || len(e.Cell.Runs) > 1
			if c := e.Cell; c.Summary != nil && c.Unified != nil && t.Metric.Format(*c.Unified) != t.Metric.Format(c.Score) {
				respelt = true
			}
			if e.Spread != "" {
				legend = appendNew(legend, "± standard deviation over seeds")
			}
			if e.Seeds != "" {
				legend = appendNew(legend, "( ) seeds scored")
			}
			if e.Cell.SoFar != nil && strings.HasPrefix(e.Text, soFarPrefix) {
				legend = appendNew(legend, soFarPrefix+" best so far")
			}
			if figure := e.Cell.Paper; e.Paper != "" {
				s.withPaper, sources[figure.Year] = true, appendNew(sources[figure.Year], figure.Source)
			}
			if tests := t.describeControls(e.Cell); tests != "" {
				controls = append(controls, fmt.Sprintf("%s %s, %s.", row.Direction, e.Cell.System, tests))
			}
		}
	}
	for _, meaning := range meanings {
		if strings.Contains(marks, meaning[0]) {
			s.Legend = append(s.Legend, meaning[0]+" "+meaning[1])
		}
	}
	s.Legend = append(s.Legend, legend...)

	note := func(applies bool, format string, values ...any) {
		if applies {
			s.Notes = append(s.Notes, fmt.Sprintf(format, values...))
		}
	}
	for _, year := range slices.Sorted(maps.Keys(sources)) {
		note(true, "In brackets, the %d paper's BLEU: %s.", year, strings.Join(sources[year], "; "))
	}
	note(paper && !s.withPaper, "The paper has no figures for this table.")
	note(s.HasControls(), ControlsNote)
	s.Notes = append(s.Notes, controls...)
	note(waiting, "Some runs have no score yet.")
	note(respelt, "Unifying Indic spellings changes some scores: see the %s view.", Unified)
	against := "the baseline"
	if controls != nil {
		tested, against = true, "the baseline and, for a control, against real tags"
	}
	note(tested, "Significance: paired bootstrap against %s, %d resamples, p < %g.", against, metrics.Resamples, metrics.Alpha)
	note(tested && t.bestOnly && t.Baselines() != nil, "Baseline: %s.", strings.Join(t.Baselines(), "; "))
	note(tested && s.seeded, "The test resamples sentences, not seeds: weigh a difference against the spread too.")
	note(true, "%s %s", t.Metric.Title(), t.Signature)
	note(slices.Contains(views, WATStyle) && t.Metric == metrics.BLEU, "WAT-style BLEU %s", t.watSignature)
	note(slices.Contains(views, Unseen) && t.seenCounts() != nil, "Unseen leaves out the lines whose source is in the training data: %s.", strings.Join(t.seenCounts(), ", "))
	s.Notes = append(s.Notes, t.Problems...)
}

// HasControls reports whether any column is a control.
func (s Sheet) HasControls() bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Control != "" })
}

// Baselines names the systems that rows are tested against.
func (t *Table) Baselines() (names []string) {
	for _, row := range t.Rows {
		if baseline := row.Baseline(); baseline != nil {
			names = appendNew(names, baseline.System)
		}
	}
	return names
}
