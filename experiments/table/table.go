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

// withoutHelpers leaves out the runs that write tags or make rows for others, where there are translators to tabulate, and
// names those that were not trained just for that.
func withoutHelpers(groups []run.Group) (kept []run.Group, left []string) {
	var all []run.Entry
	for _, group := range groups {
		all = append(all, group.Runs...)
	}
	if len(run.Translators(all)) == len(all) {
		return groups, nil
	}
	for _, group := range groups {
		group.Runs = slices.DeleteFunc(slices.Clone(group.Runs), func(entry run.Entry) bool {
			if entry.Status.WritesTags && !entry.Status.Labels.Helper {
				left = append(left, entry.Name)
			}
			return entry.Status.Helps()
		})
		if len(group.Runs) > 0 {
			kept = append(kept, group)
		}
	}
	return kept, left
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
