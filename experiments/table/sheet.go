package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
)

// Sheet is a table put into words, ready for the screen or an export.
type Sheet struct {
	Title   string
	Columns []Column
	Rows    []SheetRow
	Notices []string // as the Table's
	Legend  []string // what each mark in use means
	Notes   []string // the method, and what is missing

	seeded, withPaper bool
}

// SheetRow is a direction with an entry for each column.
type SheetRow struct {
	Direction string
	Entries   []Entry
}

// Entry is what stands at one place of a sheet, in the order of its fields.
type Entry struct {
	Text   string
	Spread string // over seeds, without its ±
	Marks  string
	Seeds  string // as "2/3", when some have no score yet
	Paper  string

	Number *float64 // Text unrounded, if it is a final figure
	Cell   *Cell    // nil at an empty place

	detail bool // it tells of a cell in the short view, and is not the cell's score
}

// The marks that follow a figure.
const (
	MarkBest      = "*"
	MarkBaseline  = "°"
	MarkBetter    = "↑"
	MarkWorse     = "↓"
	MarkIdentical = "="
	MarkOther     = "?"
	MarkTroubled  = "!"

	soFarPrefix = "~"
	absent      = "–"
)

var meanings = [][2]string{
	{MarkBest, "best on dev"}, {MarkBaseline, "baseline"}, {MarkBetter, "better"}, {MarkWorse, "worse"},
	{MarkIdentical, "identical outputs"}, {MarkTroubled, "1% or more loop or are in the wrong script"},
	{MarkOther, "other sentences: not comparable"},
}

// Suffix is all that follows Text.
func (e Entry) Suffix() string {
	return around("±", e.Spread, "") + e.Marks + around(" (", e.Seeds, ")") + around(" [", e.Paper, "]")
}

func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// Sheet words the table in one view, with the paper's figures beside its scores if asked.
func (t *Table) Sheet(view View, paper bool) Sheet {
	sheet := Sheet{
		Title:   fmt.Sprintf("%s: %s on %s", t.Name, view.Title(t.Metric), t.Split),
		Columns: t.Columns, Notices: t.Notices,
	}
	if t.bestOnly {
		sheet.Title, sheet.Columns = fmt.Sprintf("%s: the best on dev, by %s", t.Name, view.Title(t.Metric)), t.bestColumns()
	}
	paper = paper && (view == Score || view == Unified)
	for _, row := range t.Rows {
		var entries []Entry
		if t.bestOnly {
			entries = t.bestEntries(row, view, paper)
		} else {
			for _, cell := range row.Cells {
				entries = append(entries, t.entry(cell, view, paper, len(t.Columns) > 1))
			}
		}
		sheet.Rows = append(sheet.Rows, SheetRow{row.Direction.String(), entries})
	}
	sheet.explain(t, paper)
	return sheet
}

func (t *Table) entry(c *Cell, view View, paper, markBest bool) Entry {
	if c == nil {
		return Entry{}
	}
	e := Entry{Cell: c}
	if paper && c.Paper != nil {
		e.Paper = strconv.FormatFloat(c.Paper.BLEU, 'f', 2, 64)
		if t.Split == corpus.Dev {
			e.Paper = t.Metric.Format(c.Paper.BLEU)
		}
	}
	if c.Summary == nil {
		if e.Text = c.waiting(); c.SoFar != nil && view == Score && !c.Broken() {
			e.Text = soFarPrefix + t.Metric.Format(*c.SoFar)
		}
		return e
	}
	e.Number, e.Text = view.value(c, t.Metric)
	if c.Seeds > 1 && view == Score {
		e.Spread = t.Metric.Format(c.Spread)
	}
	if c.Seeds < len(c.Runs) {
		e.Seeds = fmt.Sprintf("%d/%d", c.Seeds, len(c.Runs))
	}
	var verdict metrics.Verdict
	if c.Comparison != nil {
		verdict = c.Comparison.Verdict
	}
	for _, mark := range []struct {
		text    string
		applies bool
	}{
		{MarkBaseline, c.Baseline}, {MarkBetter, verdict == metrics.Better}, {MarkWorse, verdict == metrics.Worse},
		{MarkIdentical, verdict == metrics.Identical}, {MarkOther, c.OtherSentences},
		{MarkBest, c.Best && markBest}, {MarkTroubled, c.Troubled()},
	} {
		if mark.applies {
			e.Marks += mark.text
		}
	}
	return e
}

// waiting is a word for why the cell has no score, from the run that most needs to be seen.
func (c *Cell) waiting() string {
	for _, state := range []run.State{run.Failed, run.Dead, run.Running, run.Stopped, run.Queued, run.New} {
		if slices.ContainsFunc(c.Runs, func(s *Seed) bool { return s.State == state && s.shown.why == "" }) {
			return string(state)
		}
	}
	return cmp.Or(c.Runs[0].shown.why, absent)
}

func (t *Table) bestColumns() (columns []Column) {
	for _, name := range appendNew([]string{"system", corpus.Dev}, t.Split) {
		columns = append(columns, namedColumn(name))
	}
	return append(columns, namedColumn("length ratio"), namedColumn("% loop"), namedColumn("% wrong script"))
}

func (t *Table) bestEntries(row Row, view View, paper bool) []Entry {
	best := row.Best()
	if best == nil {
		return slices.Repeat([]Entry{{Text: absent}}, len(t.bestColumns()))
	}
	entries := []Entry{{Text: best.System, Cell: best, detail: true}}
	if t.Split != corpus.Dev {
		entries = append(entries, Entry{Text: t.Metric.Format(*best.Dev), Number: best.Dev, Cell: best, detail: true})
	}
	entries = append(entries, t.entry(best, view, paper, false))
	for _, detail := range []View{Length, Loops, Script} {
		e := t.entry(best, detail, false, false)
		entries = append(entries, Entry{Text: e.Text, Number: e.Number, Cell: best, detail: true})
	}
	return entries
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
	note(tested, "Better and worse are by paired bootstrap against the row's baseline (%d resamples, p < %g).", metrics.Resamples, metrics.Alpha)
	note(true, "%s %s", t.Metric.Title(), t.Signature)
	s.Notes = append(s.Notes, t.Problems...)
}
