package table

import (
	"fmt"
	"strings"

	"anuvad/experiments/metrics"
)

var meanings = [][2]string{
	{MarkBest, "best on dev"}, {MarkBaseline, "baseline"}, {MarkBetter, "better"}, {MarkWorse, "worse"},
	{MarkIdentical, "identical outputs"}, {MarkTroubled, "1% or more loop or are in the wrong script"},
	{MarkOther, "other sentences: not comparable"},
}

// explain writes the legend and the notes for what the entries hold.
func (s *Sheet) explain(t *Table, paper bool) {
	var marks string
	var sources, legend []string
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
			if e.Paper != "" {
				s.withPaper, sources = true, appendNew(sources, e.Cell.Paper.Source)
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
	note(s.withPaper, "In brackets, the 2021 paper's BLEU: %s.", strings.Join(sources, "; "))
	note(paper && !s.withPaper, "The paper has no figures for this table.")
	note(waiting, "Some runs have no score yet.")
	note(respelt, "Unifying Indic spellings changes some scores: see the %s view.", Unified)
	note(tested, "Significance: paired bootstrap against the baseline, %d resamples, p < %g.", metrics.Resamples, metrics.Alpha)
	note(tested && t.bestOnly, "Baseline: %s.", strings.Join(t.Baselines(), "; "))
	note(tested && s.seeded, "The test resamples sentences, not seeds: weigh a difference against the spread too.")
	note(true, "%s %s", t.Metric.Title(), t.Signature)
	s.Notes = append(s.Notes, t.Problems...)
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
