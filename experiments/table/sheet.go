package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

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
	MarkBelowReal = "†"
	MarkAboveReal = "‡"
	MarkLikeReal  = "≈"

	soFarPrefix = "~"
	absent      = "–"
)

// Suffix is what follows Text directly.
func (e Entry) Suffix() string {
	return around("±", e.Spread, "") + e.Marks + around(" (", e.Seeds, ")")
}

// Aside is the paper's figure as it stands after the suffix, or "".
func (e Entry) Aside() string { return around(" [", e.Paper, "]") }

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
		Columns: slices.Clone(t.Columns), Notices: t.Notices,
	}
	if t.bestOnly {
		sheet.Title, sheet.Columns = fmt.Sprintf("%s: the best on dev by %s, with %s on %s",
			t.Name, t.Metric.Title(), view.Title(t.Metric), t.Split), nil
		for _, name := range appendNew([]string{"system", corpus.Dev}, t.Split) {
			sheet.Columns = append(sheet.Columns, namedColumn(name))
		}
		for _, control := range t.bestControls() {
			sheet.Columns = append(sheet.Columns, Column{Name: control, Control: control, Head: Head{Leaf: controlHeads[control]}})
		}
	}
	paper = paper && (view == Score || view == Unified || view == WATStyle)
	details := t.details(view, paper)
	for _, detail := range details {
		sheet.Columns = append(sheet.Columns, namedColumn(detailHeads[detail]))
	}
	for _, row := range t.Rows {
		var entries []Entry
		detailed := row.Cells[0]
		if t.bestOnly {
			detailed = row.Best()
			entries = t.bestEntries(detailed, view, paper)
		} else {
			for _, cell := range row.Cells {
				entries = append(entries, t.entry(cell, view, paper, t.systems() > 1))
			}
		}
		for _, detail := range details {
			e := Entry{Text: absent, Cell: detailed, detail: true}
			if detailed != nil && detailed.Summary != nil {
				e.Number, e.Text = detail.value(detailed, t.Metric)
			}
			entries = append(entries, e)
		}
		sheet.Rows = append(sheet.Rows, SheetRow{row.Direction.String(), entries})
	}
	sheet.explain(t, paper, append(details, view))
	return sheet
}

var detailHeads = map[View]string{WATStyle: "WAT-style", Unseen: "unseen", Length: "length ratio", Loops: "% loop", Script: "% wrong script"}

// details are the views that get columns of their own, for which there is room when a row has one
// system. The paper's test figures come from WAT's server, so WAT-style BLEU goes beside them.
func (t *Table) details(view View, paper bool) (views []View) {
	if view != Score || !t.bestOnly && t.systems() > 1 {
		return nil
	}
	if paper && t.Split != corpus.Dev && t.Metric == metrics.BLEU {
		views = append(views, WATStyle)
	}
	if t.seenCounts() != nil {
		views = append(views, Unseen)
	}
	return append(views, Length, Loops, Script)
}

func (t *Table) bestEntries(best *Cell, view View, paper bool) []Entry {
	entries := []Entry{{Text: absent}, {Text: absent}, {Text: absent}}
	if best != nil {
		entries = []Entry{
			{Text: best.System, Cell: best, detail: true},
			{Text: t.Metric.Format(*best.Dev), Number: best.Dev, Cell: best, detail: true},
			t.entry(best, view, paper, false),
		}
	}
	for i := range t.bestControls() {
		if best != nil && best.controls != nil {
			entries = append(entries, t.entry(best.controls[i], view, paper, false))
		} else {
			entries = append(entries, Entry{Text: absent})
		}
	}
	if t.Split == corpus.Dev {
		return slices.Delete(entries, 1, 2)
	}
	return entries
}

func (t *Table) entry(c *Cell, view View, paper, markBest bool) Entry {
	if c == nil {
		return Entry{}
	}
	e := Entry{Cell: c}
	if paper && c.Paper != nil {
		e.Paper = strconv.FormatFloat(c.Paper.BLEU, 'f', 2, 64)
		if t.Split == corpus.Dev || c.Paper.Year == 2022 { // as many places as were published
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
	if c.Comparison != nil && (c.real == nil || !c.real.Baseline) { // or else its mark as a control says the same
		verdict = c.Comparison.Verdict
	}
	for _, mark := range []struct {
		text    string
		applies bool
	}{
		{MarkBaseline, c.Baseline}, {MarkBetter, verdict == metrics.Better}, {MarkWorse, verdict == metrics.Worse},
		{MarkIdentical, verdict == metrics.Identical}, {MarkOther, c.OtherSentences},
		{c.controlMark(), true}, {MarkBest, c.Best && markBest}, {MarkTroubled, c.Troubled()},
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
