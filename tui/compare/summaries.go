package compare

import (
	"slices"

	"anuvad/experiments/analysis"
	"anuvad/tui/screen"
)

// summaries is the comparison's tables, one at a time. Each row opens its sentences.
type summaries struct {
	list   screen.List
	pair   *analysis.Pair // that the tables are for, or are being made for
	tables []analysis.Table
	shown  int
}

func (s *summaries) reset() { *s = summaries{list: s.list} }

func (s *summaries) turn(to int) {
	if len(s.tables) > 0 {
		s.shown, s.list.Cursor = (to+len(s.tables))%len(s.tables), 0
		s.list.SetLength(len(s.tables[s.shown].Rows))
	}
}

func (m *Model) openSummaries() {
	if m.sentences.beforeRow != nil {
		m.closeRow()
		return
	}
	m.view = summariesView
	s, comparison, pair := &m.summaries, m.comparison, m.sentences.query.Pair
	if s.pair != nil && *s.pair == pair {
		return
	}
	s.pair, s.tables = &pair, nil
	m.host.Go(func() func() {
		tables := comparison.Summarise(pair).Tables()
		return func() {
			if s.pair == &pair {
				s.tables = tables
				s.turn(s.shown)
			}
		}
	})
}

func (m *Model) openRow() {
	s := &m.summaries
	if len(s.tables) == 0 || len(s.tables[s.shown].Rows) == 0 {
		return
	}
	row := s.tables[s.shown].Rows[s.list.Cursor]
	m.view, m.sentences.beforeRow = sentencesView, new(m.sentences.query)
	m.ask(func(q *analysis.Query) {
		q.Pair, q.Search, q.Filters = row.Pair, "", nil
		if row.Filter != "" {
			q.Filters = []string{row.Filter}
		}
	})
}

// closeRow goes back from a row's sentences to its table.
func (m *Model) closeRow() {
	before := m.sentences.beforeRow
	m.sentences.beforeRow = nil
	m.ask(func(q *analysis.Query) { q.Pair, q.Search, q.Filters = before.Pair, before.Search, before.Filters })
	m.openSummaries()
}

func (m *Model) summaryKeys() []screen.Key {
	s := &m.summaries
	return slices.Concat([]screen.Key{
		screen.Hint("this row's sentences", m.openRow, "enter"),
		screen.Hint("next table", func() { s.turn(s.shown + 1) }, "right", "l"),
		screen.Bind("previous table", func() { s.turn(s.shown - 1) }, "left", "h"),
		screen.Hint("all sentences", func() { m.view = sentencesView }, "esc", "s"),
	}, m.pairKeys(), m.inputKeys(), s.list.Keys())
}

func (m *Model) drawSummaries(c *screen.Canvas) {
	s := &m.summaries
	if len(s.tables) == 0 {
		c.Notice("Summaries", "Counting n-grams…")
		return
	}
	c.Rule(0, "")
	x := 1
	for t, table := range s.tables {
		style := c.Theme.Muted
		if t == s.shown {
			style = c.Theme.Heading.Over(c.Theme.Selected)
		}
		end := c.Text(x, 0, style, " "+table.Name+" ")
		c.Sub(x, 0, end-x, 1).OnClick(func(int, int) { s.turn(t) })
		x = end + 1
	}
	table := s.tables[s.shown]
	c.Text(1, 2, c.Theme.Heading, table.Title)
	if len(table.Rows) == 0 {
		c.Text(1, 4, c.Theme.Muted, "There are none.")
		return
	}
	inside := func(row *screen.Canvas) *screen.Canvas { return row.Sub(1, 0, row.W-1, 1) }
	columns := fitColumns(c, table)
	columns.Header(inside(c.Row(3)))
	s.list.Draw(c.Below(4), len(table.Rows), func(row *screen.Canvas, r int) {
		cells := make([]screen.Span, len(table.Columns))
		for k, text := range table.Rows[r].Cells {
			if cells[k].Text = text; slices.Contains(table.Rows[r].Best, k) {
				cells[k].Style = c.Theme.Best
			}
		}
		columns.Draw(inside(row), cells...)
	})
}

// fitColumns gives figures the width that they need, and lets words and long titles share the rest.
func fitColumns(c *screen.Canvas, table analysis.Table) screen.Columns {
	const leastForWords = 8
	columns := make([]screen.Column, len(table.Columns))
	for k, column := range table.Columns {
		widest := 1
		for _, row := range table.Rows {
			widest = max(widest, c.Width(row.Cells[k]))
		}
		columns[k] = screen.Column{Title: column.Title, Width: widest, Grow: true, Max: max(widest, c.Width(column.Title)), Right: column.Figures}
		if !column.Figures {
			columns[k].Width = min(widest, leastForWords)
		}
	}
	return screen.FitColumns(c.W-2, columns...)
}
