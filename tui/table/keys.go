package table

import (
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/table"
	"anuvad/tui/screen"
)

// Keys is the screen's key table.
func (m *Model) Keys() []screen.Key {
	choose := screen.Hint("choose runs", m.chooseRuns, "o")
	if !m.ready() {
		return []screen.Key{choose}
	}
	marking, short := "mark to compare", "best only"
	if m.mark != (mark{}) {
		marking = "compare with marked"
	}
	if m.request.BestOnly {
		short = "all systems"
	}
	keys := []screen.Key{
		screen.Hint("sentences", m.openSentences, "enter"),
		screen.Hint(marking, m.markCell, "space"),
		screen.Hint("split", m.chooseSplit, "s"),
		screen.Hint("metric", m.chooseMetric, "m"),
		screen.Hint("show", m.chooseView, "v"),
		screen.Hint("paper", m.togglePaper, "p"),
		screen.Hint(short, m.toggleBest, "B"),
		screen.Hint("baseline", m.setBaseline, "b"),
		screen.Hint("export", m.export, "x"),
		choose,
		screen.Bind("compare with baseline", m.compareWithBaseline, "c"),
		screen.Bind("curves of this cell", m.openCurves, "C"),
		screen.Bind("copy the table", m.copy, "y"),
		screen.Bind("tokeniser", m.chooseTokenizer, "w"),
		screen.Bind("find a direction", func() { m.host.Search("", m.find) }, "/"),
		screen.Bind("left", func() { m.step(-1) }, "left", "h"),
		screen.Bind("right", func() { m.step(1) }, "right", "l"),
		screen.Bind("row's first", func() { m.step(-len(m.sheet.Columns)) }, "0", "^"),
		screen.Bind("row's last", func() { m.step(len(m.sheet.Columns)) }, "$"),
	}
	if m.mark != (mark{}) {
		keys = append(keys, screen.Bind("unmark", func() { m.mark = mark{} }, "esc"))
	}
	// The rows scroll under headings of their own, so a list lends only its keys.
	rows := &screen.List{Cursor: m.row}
	rows.OnMove = func() { m.moveTo(rows.Cursor) }
	rows.SetLength(len(m.sheet.Rows))
	return slices.Concat(keys, []screen.Key{
		screen.Bind("page down", func() { m.moveTo(m.row + m.page) }, "pgdown", "ctrl+f", "ctrl+d"),
		screen.Bind("page up", func() { m.moveTo(m.row - m.page) }, "pgup", "ctrl+b", "ctrl+u"),
	}, slices.DeleteFunc(rows.Keys(), func(key screen.Key) bool { return strings.HasPrefix(key.Keys[0], "pg") }))
}

// pick offers choices by their titles, starting on the present one.
func pick[T comparable](host *screen.Host, question string, choices []T, present T, title func(T) string, done func(T)) {
	titles := make([]string, len(choices))
	for i, choice := range choices {
		titles[i] = title(choice)
	}
	host.Pick(question, titles, slices.Index(choices, present), func(i int) { done(choices[i]) })
}

func asWritten[T ~string](name T) string { return string(name) }

func (m *Model) chooseSplit() {
	pick(m.host, "Split", m.table.Splits, m.table.Split, asWritten, func(split string) {
		m.request.Split = split
		m.rebuild()
	})
}

func (m *Model) chooseMetric() {
	pick(m.host, "Metric", metrics.All(), m.table.Metric, metrics.Metric.Title, func(metric metrics.Metric) {
		m.request.Scorer.Metric = metric
		m.rebuild()
	})
}

func (m *Model) chooseTokenizer() {
	pick(m.host, "Tokeniser", metrics.Tokenizers(), m.request.Scorer.Tokenizer, asWritten, func(tokenizer metrics.Tokenizer) {
		m.request.Scorer.Tokenizer = tokenizer
		m.rebuild()
	})
}

func (m *Model) chooseView() {
	metric := m.table.Metric
	pick(m.host, "Show", table.Views(), m.view, func(v table.View) string { return v.Title(metric) }, func(view table.View) {
		m.view = view
		m.makeSheet()
	})
}

func (m *Model) chooseRuns() {
	var dirs, names []string
	var ticked []int
	for _, entry := range m.host.Runs {
		if dir := topDir(entry); !slices.Contains(dirs, dir) {
			if slices.Contains(m.request.Names, dir) {
				ticked = append(ticked, len(dirs))
			}
			dirs, names = append(dirs, dir), append(names, filepath.Base(dir))
		}
	}
	if dirs == nil {
		m.host.Say("There are no runs to choose from.")
		return
	}
	if len(ticked) == 1 {
		ticked = nil // so that enter alone turns to another
	}
	m.host.PickMany("Tabulate", names, ticked, func(choices []int) {
		var chosen []string
		for _, i := range slices.Backward(choices) { // oldest first, as the baseline
			chosen = append(chosen, dirs[i])
		}
		m.show(chosen)
	})
}

func (m *Model) togglePaper() {
	m.paper = !m.paper
	m.makeSheet()
}

func (m *Model) toggleBest() {
	if m.request.BestOnly = !m.request.BestOnly; m.request.Split == corpus.Dev {
		m.request.Split = "" // the short view is for test scores
	}
	m.mark = mark{}
	m.rebuild()
}

// setBaseline keeps earlier choices behind the new one, for the rows that it has no cell in.
func (m *Model) setBaseline() {
	cell := m.cell()
	if cell == nil {
		return
	}
	earlier := m.request.Baselines
	if earlier == nil {
		earlier = m.table.Baselines()
	}
	m.request.Baselines = append([]string{cell.System}, earlier...)
	m.host.Say("The baseline is %s.", cell.System)
	m.rebuild()
}

func (m *Model) find(query string) {
	query = strings.ToLower(query)
	if row := slices.IndexFunc(m.sheet.Rows, func(r table.SheetRow) bool { return strings.Contains(r.Direction, query) }); row >= 0 && query != "" {
		m.moveTo(row)
	}
}
