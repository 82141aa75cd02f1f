package runs

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/run"
	"anuvad/tui/screen"
)

// unfoldedUpTo is the size of experiment that starts unfolded when there are other things to list.
const unfoldedUpTo = 8

// row is a run, or the heading of an experiment.
type row struct {
	run.Group
	summary run.Summary
	label   string
	top     string // the folder of its experiment, or its own
	inside  bool   // under a heading
	folded  bool
}

// orders are the ways to sort. All but the first two rank runs across experiments, so they list no headings.
var orders = []struct {
	name    string
	flat    bool
	compare func(a, b run.Entry) int
}{
	{"newest", false, func(_, _ run.Entry) int { return 0 }},
	{"name", false, func(a, b run.Entry) int { return cmp.Compare(a.Name, b.Name) }},
	{"dev BLEU", true, func(a, b run.Entry) int { return cmp.Compare(best(b).DevBLEU, best(a).DevBLEU) }},
	{"dev perplexity", true, func(a, b run.Entry) int { return cmp.Compare(best(a).DevPerplexity, best(b).DevPerplexity) }},
	{"state", true, func(a, b run.Entry) int {
		return slices.Index(run.States(), a.Status.State) - slices.Index(run.States(), b.Status.State)
	}},
}

// best is a run's scores, or the worst possible if it has none.
func best(e run.Entry) run.Scores {
	if e.Status.Best == nil {
		return run.Scores{DevBLEU: -1, DevPerplexity: math.Inf(1)}
	}
	return e.Status.Best.Scores
}

func (m *Model) pickOrder() {
	var names []string
	for _, order := range orders {
		names = append(names, order.name)
	}
	m.host.Pick("Sort by", names, m.order, func(choice int) {
		m.order, m.rows, m.list.Cursor = choice, nil, 0
		m.rebuild()
	})
}

// matches reports whether every word of the query is in the run's name, state, device, recipe or directions.
func matches(e run.Entry, words []string) bool {
	s := e.Status
	text := strings.ToLower(strings.Join(append([]string{e.Name, string(s.State), s.Device, s.Recipe}, s.Directions...), " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// groups filters and sorts the host's runs.
func (m *Model) groups() []run.Group {
	words := strings.Fields(strings.ToLower(m.query))
	var entries []run.Entry
	for _, entry := range m.host.Runs {
		if len(words) == 0 || matches(entry, words) {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, orders[m.order].compare)
	var groups []run.Group
	for _, entry := range entries {
		switch last := len(groups) - 1; {
		case entry.Experiment == "" || orders[m.order].flat:
			groups = append(groups, entry.Group())
		case last >= 0 && groups[last].Name == entry.Experiment:
			groups[last].Runs = append(groups[last].Runs, entry)
		default:
			groups = append(groups, run.Group{Name: entry.Experiment, Dir: filepath.Dir(entry.Dir), Experiment: true, Runs: []run.Entry{entry}})
		}
	}
	return groups
}

func runRow(entry run.Entry) row {
	r := row{Group: entry.Group(), summary: entry.Status.Summary(), label: entry.Name, top: entry.Dir}
	if entry.Experiment != "" {
		r.top = filepath.Dir(entry.Dir)
	}
	return r
}

// rebuild lists the rows afresh, and keeps the cursor on its run.
func (m *Model) rebuild() {
	cursor := m.wanted
	if cursor == "" && len(m.rows) > 0 {
		cursor = m.at().Dir
	}
	m.rows = nil
	groups := m.groups()
	for _, group := range groups {
		if !group.Experiment {
			m.rows = append(m.rows, runRow(group.Runs[0]))
			continue
		}
		if filepath.Dir(cursor) == group.Dir && m.query == "" {
			m.folded[group.Dir] = false
		}
		folded, chosen := m.folded[group.Dir]
		if !chosen {
			folded = len(group.Runs) > unfoldedUpTo && len(groups) > 1
		}
		folded = folded && m.query == ""
		m.rows = append(m.rows, row{Group: group, summary: group.Summary(), label: group.Name, top: group.Dir, folded: folded})
		for _, entry := range group.Runs {
			if !folded {
				r := runRow(entry)
				r.label, r.inside = filepath.Base(entry.Dir), true
				m.rows = append(m.rows, r)
			}
		}
	}
	if i := slices.IndexFunc(m.rows, func(r row) bool { return r.Dir == cursor }); i >= 0 {
		m.list.Cursor, m.wanted = i, ""
	}
	m.marked = slices.DeleteFunc(m.marked, func(dir string) bool {
		return !slices.ContainsFunc(m.host.Runs, func(r screen.Run) bool { return r.Dir == dir })
	})
	m.list.SetLength(len(m.rows))
	m.point()
}

func (m *Model) fold(folded bool) {
	if at := m.at(); at.Experiment || at.inside {
		m.folded[at.top] = folded
		if folded {
			m.wanted = at.top
		}
		m.rebuild()
	}
}
