package runs

import (
	"cmp"
	"slices"
	"strings"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

// recipePage is one run's recipe, or what differs between two.
type recipePage struct {
	names []string
	rows  []recipe.Difference
	list  screen.List
}

// showRecipes compares the two marked runs, or the one marked with the cursor's, or else shows the cursor's alone.
func (m *Model) showRecipes() {
	var runs []run.Run
	for _, r := range m.chosen() {
		runs = append(runs, r.Run)
	}
	if at := m.at(); len(runs) == 1 && !at.Experiment && at.Dir != runs[0].Dir {
		runs = append(runs, at.Runs[0].Run)
	}
	if len(runs) > 2 {
		m.host.Say("Mark two runs with space to see how their recipes differ.")
		return
	}
	screen.Load(m.host, func() (*recipePage, error) { return loadRecipes(runs) }, func(page *recipePage, err error) {
		if m.host.Fail(err); err == nil {
			m.page = page
		}
	})
}

func loadRecipes(runs []run.Run) (page *recipePage, err error) {
	page = &recipePage{names: []string{runs[0].Name}}
	if len(runs) == 2 {
		page.names = append(page.names, runs[1].Name)
		page.rows, err = run.Diff(runs[0], runs[1])
		return page, err
	}
	resolved, err := runs[0].Recipe()
	for _, value := range resolved.Values() {
		if value.Text != "" {
			page.rows = append(page.rows, recipe.Difference{Key: value.Key, A: value.Text})
		}
	}
	return page, err
}

func (p *recipePage) keys() []screen.Key { return p.list.Keys() }

func (p *recipePage) draw(c *screen.Canvas) {
	if len(p.rows) == 0 {
		c.Notice("No difference", strings.Join(p.names, " and ")+" have the same settings and data.")
		return
	}
	c = c.Sub(1, 0, c.W-2, c.H)
	keyWidth := len(slices.MaxFunc(p.rows, func(a, b recipe.Difference) int { return len(a.Key) - len(b.Key) }).Key)
	layout := []screen.Column{{Title: "Key", Width: min(keyWidth, c.W/3)}}
	prefix := ""
	if len(p.names) > 1 {
		prefix = lineup.SharedPrefix(p.names, func(name string) string { return name })
	}
	for _, name := range p.names {
		layout = append(layout, screen.Column{Title: name[len(prefix):], Width: 4, Grow: true})
	}
	columns := screen.FitColumns(c.W, layout...)
	columns.Header(c)
	height := max(1, c.H-6)
	p.list.Draw(c.Sub(0, 1, c.W, height), len(p.rows), func(line *screen.Canvas, i int) {
		cells := []screen.Span{{Text: p.rows[i].Key, Style: c.Theme.Muted}}
		for side, text := range p.sides(i) {
			cells = append(cells, screen.Span{Text: text, Style: p.style(c.Theme, side)})
		}
		columns.Draw(line, cells...)
	})
	// Paths are longer than a column, so the cursor's values are repeated in full.
	c.Rule(height+1, p.rows[p.list.Cursor].Key)
	y := height + 2
	for side, text := range p.sides(p.list.Cursor) {
		y += c.Paragraph(y, p.style(c.Theme, side), text)
	}
}

func (p *recipePage) sides(i int) []string {
	return []string{cmp.Or(p.rows[i].A, "-"), cmp.Or(p.rows[i].B, "-")}[:len(p.names)]
}

func (p *recipePage) style(theme *themes.Theme, side int) themes.Style {
	if len(p.names) == 1 {
		return themes.Style{}
	}
	return theme.Series(side)
}
