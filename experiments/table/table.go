// Package table sets runs' scores out by direction and system, with the best on dev marked, paired
// tests against a baseline and the spread over seeds. The screen and the command both draw its Sheet.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
)

// Request says which table to build.
type Request struct {
	RunsDir string
	Names   []string // experiments or runs, by name or path
	Split   string   // by default dev, or test when BestOnly
	Scorer  metrics.Scorer
	// Baselines names columns, in full or by one label. A row takes the first that it has. With none
	// named, each row takes its first cell.
	Baselines []string
	// BestOnly asks for the short view: each row's best system on dev, with its score on Split.
	BestOnly bool
}

// Table is the scores of one split by one metric.
type Table struct {
	Name      string         `json:"name"`
	Split     string         `json:"split"`
	Splits    []string       `json:"splits"` // all that can be asked for
	Metric    metrics.Metric `json:"metric"`
	Signature string         `json:"signature"`
	// Notices must be shown with the scores, such as that they come from generated data.
	Notices  []string `json:"notices"`
	Problems []string `json:"problems"` // what could not be read, or was cut short
	Columns  []Column `json:"columns"`
	Rows     []Row    `json:"rows"`

	// Outputs counts the files behind the table, and Unscored those that Build had no time for.
	Outputs  int `json:"-"`
	Unscored int `json:"-"`

	bestOnly     bool
	watSignature string
}

// Column is one system: runs that differ only in seed and direction.
type Column struct {
	Name string `json:"name"`
	// Control is one of run.ControlNames for the same runs as an earlier column, given other tags than the real ones.
	Control string `json:"control,omitempty"`
	Head    Head   `json:"-"`

	labels []string
}

// Head is a column's name in two levels, such as a setup over a phase.
type Head struct{ Group, Leaf string }

// Row is one direction.
type Row struct {
	Direction corpus.Direction `json:"direction"`
	Cells     []*Cell          `json:"cells"` // by column; nil where the system does not learn the direction
}

// Build reads the runs and scores what has not been scored before. It starts no scoring after the
// time allowed, so that a caller can show progress: call it until the table has nothing Unscored.
func (s *Scores) Build(request Request, allowed time.Duration) (*Table, error) {
	groups, err := findGroups(request.RunsDir, request.Names)
	if err != nil {
		return nil, err
	}
	scorer := request.Scorer.WithDefaults()
	groups, tagWriters := withoutHelpers(groups)
	t := layOut(groups)
	if tagWriters != nil {
		t.Problems = append(t.Problems, "Left out, as they write tags and not translations: "+strings.Join(tagWriters, ", "))
	}
	t.Metric, t.Splits, t.bestOnly = scorer.Metric, s.splitsOf(groups), request.BestOnly
	if t.Split, err = request.split(t); err != nil {
		return nil, err
	}
	baselines, err := t.findColumns(request.Baselines)
	if err != nil {
		return nil, err
	}
	s.scoreAll(t, scorer, allowed)
	references := 1
	for _, row := range t.Rows {
		for _, cell := range row.filled() {
			cell.summarise(t.Split, row.Direction.To, scorer)
			references = max(references, cell.referenceSets)
		}
		row.markBest(t.Metric)
		row.testControls()
		row.test(baselines)
	}
	t.Signature, t.watSignature = scorer.Signature(references), metrics.Scorer{Tokenizer: metrics.TokenizerIndic}.Signature(references)
	t.addPaperFigures()
	return t, nil
}

func (r Request) split(t *Table) (string, error) {
	if r.Split == "" && r.BestOnly && slices.Contains(t.Splits, corpus.Test) {
		return corpus.Test, nil
	}
	split := cmp.Or(r.Split, corpus.Dev)
	if !slices.Contains(t.Splits, split) {
		return "", fmt.Errorf("%s has no split called %q; it has %s", t.Name, split, strings.Join(t.Splits, ", "))
	}
	return split, nil
}

func findGroups(runsDir string, names []string) ([]run.Group, error) {
	var groups []run.Group
	for _, name := range names {
		group, err := run.Find(runsDir, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(groups, func(g run.Group) bool { return g.Dir == group.Dir }) {
			groups = append(groups, group)
		}
	}
	return groups, nil
}

// splitsOf lists dev, the splits that each group is to write, and those that `evaluate` added.
func (s *Scores) splitsOf(groups []run.Group) []string {
	splits := []string{corpus.Dev}
	for _, group := range groups {
		splits = appendNew(splits, s.plannedSplits(group.Runs[len(group.Runs)-1].Run)...)
		for _, entry := range group.Runs {
			splits = appendNew(splits, entry.Splits()...)
		}
	}
	return splits
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// findColumns lists, in the order named, the columns that have each name or label.
func (t *Table) findColumns(names []string) (columns []int, err error) {
	for _, name := range names {
		if exact := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name }); exact >= 0 {
			columns = append(columns, exact)
			continue
		}
		before := len(columns)
		var known []string
		for i, column := range t.Columns {
			if slices.Contains(column.labels, name) {
				columns = append(columns, i)
			}
			known = append(known, fmt.Sprintf("%q", column.Name))
		}
		if len(columns) == before {
			return nil, fmt.Errorf("the baseline %q is not in the table; it has %s", name, strings.Join(known, ", "))
		}
	}
	return columns, nil
}

// filled lists the cells that the row has.
func (r Row) filled() []*Cell {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(c *Cell) bool { return c == nil })
}

// Best is the row's best cell on dev, or nil while none has been scored.
func (r Row) Best() *Cell { return r.find(func(c *Cell) bool { return c.Best }) }

// Baseline is the cell that the row's others are tested against, or nil.
func (r Row) Baseline() *Cell { return r.find(func(c *Cell) bool { return c.Baseline }) }

func (r Row) find(wanted func(*Cell) bool) *Cell {
	for _, cell := range r.Cells {
		if cell != nil && wanted(cell) {
			return cell
		}
	}
	return nil
}

// markBest chooses among the cells that share the row's commonest dev set, the last if they tie:
// a score on other sentences says nothing about which system is better.
func (r Row) markBest(metric metrics.Metric) {
	cells := slices.DeleteFunc(r.filled(), func(c *Cell) bool { return c.Dev == nil || c.Control != "" })
	counts, usual := map[string]int{}, ""
	for _, cell := range cells {
		if counts[cell.devSentences]++; counts[cell.devSentences] >= counts[usual] {
			usual = cell.devSentences
		}
	}
	var best *Cell
	for _, cell := range cells {
		if cell.devSentences != usual {
			cell.OtherSentences = true
		} else if best == nil || metric.Gain(*cell.Dev, *best.Dev) > 0 {
			best = cell
		}
	}
	if best != nil {
		best.Best = true
	}
}

// test compares each scored cell with the first of the baseline columns that the row has.
func (r Row) test(baselines []int) {
	cells := r.filled()
	if len(cells) < 2 {
		return
	}
	baseline := cells[0]
	if len(baselines) > 0 {
		at := slices.IndexFunc(baselines, func(column int) bool { return r.Cells[column] != nil })
		if at < 0 {
			return
		}
		baseline = r.Cells[baselines[at]]
	}
	baseline.Baseline = true
	for _, cell := range cells {
		switch {
		case cell == baseline || cell.Summary == nil || baseline.Summary == nil:
		case cell.sentences != baseline.sentences:
			cell.OtherSentences = cell.OtherSentences || !baseline.OtherSentences
		default:
			cell.Comparison = cell.compare(baseline)
		}
	}
}
