package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"anuvad/experiments/table"
	"anuvad/tui/screen"
)

const (
	// detailRows is the room under the grid for the cell in focus: its name, then three lines.
	detailRows = 4
	// roomyHeight is the least at which the notes are shown before every row has been.
	roomyHeight = 40
)

// Draw draws the title and notices, the grid, the legend and the cell in focus.
func (m *Model) Draw(c *screen.Canvas) {
	switch {
	case m.err != nil:
		c.Notice("The table cannot be shown", m.err.Error(), "Press o to choose other runs.")
	case m.request.Names == nil && m.host.RunsLoaded:
		c.Notice("No runs to tabulate", "Start one on the Runs screen, or with anuvad train.",
			"A recipe with a list of setups, seeds or any other setting fills a table by itself.")
	case m.table == nil:
		c.Notice("Reading the runs…")
	case !m.ready():
		c.Notice("These runs cannot be read", m.table.Problems...)
	default:
		m.drawSheet(c.Sub(1, 0, c.W-1, c.H))
	}
}

func (m *Model) drawSheet(c *screen.Canvas) {
	x := c.Text(0, 0, c.Theme.Heading, m.sheet.Title)
	c.Sub(x+1, 0, c.W-x-2, 1).Right(0, c.Theme.Accent, m.activity())
	y := 1
	for _, notice := range m.sheet.Notices {
		y += c.Paragraph(y, c.Theme.Warning, notice)
	}
	if c.H >= roomyHeight*3/4 {
		y++
	}
	body := c.Sub(0, y, c.W, c.H-y-detailRows)

	legend := strings.Join(m.sheet.Legend, "  ")
	foot := slices.DeleteFunc(slices.Concat([]string{legend}, m.sheet.Notes), func(line string) bool { return line == "" })
	kept := min(len(foot), 1)
	if m.paper {
		kept = min(len(foot), 2) // its first note says whose the figures are
	}
	if m.sheet.HasControls() {
		foot, kept = wrapFirst(c, foot, slices.Index(foot, table.ControlsNote)+1)
	}
	if c.H >= roomyHeight {
		kept = max(kept, min(len(foot), body.H/4))
	}
	y = m.drawGrid(body.Sub(0, 0, body.W, body.H-kept))
	if body.H-y > len(foot) {
		y++
	}
	for i, line := range foot {
		if body.H-y > len(foot)-i {
			y += body.Paragraph(y, c.Theme.Muted, line)
		} else {
			body.Text(0, y, c.Theme.Muted, line)
			y++
		}
	}
	m.drawDetail(c.Below(max(c.H-detailRows, 1)))
}

// wrapFirst breaks the first n lines to the canvas's width, so that none of them is cut, and counts the rows of those.
func wrapFirst(c *screen.Canvas, lines []string, n int) (wrapped []string, rows int) {
	wrapped = strings.Split(ansi.WordwrapWc(strings.Join(lines[:n], "\n"), c.W, ""), "\n")
	return append(wrapped, lines[n:]...), len(wrapped)
}

// activity says what the table is waiting for.
func (m *Model) activity() string {
	if t := m.table; t.Unscored > 0 {
		return fmt.Sprintf("scoring %d/%d", t.Outputs-t.Unscored, t.Outputs)
	}
	var cells, scored int
	for _, row := range m.table.Rows {
		for _, cell := range row.Cells {
			if cell == nil {
				continue
			}
			if cells++; len(cell.Scored()) == len(cell.Runs) {
				scored++
			}
		}
	}
	if scored == cells {
		return ""
	}
	return fmt.Sprintf("%d/%d cells", scored, cells)
}

func (m *Model) drawDetail(c *screen.Canvas) {
	row, cell := m.table.Rows[m.row], m.cell()
	if cell == nil {
		c.Rule(0, row.Direction.String())
		c.Text(0, 1, c.Theme.Muted, "No system has been scored on dev yet.")
		return
	}
	c.Rule(0, row.Direction.String()+"  "+cell.System)
	y := 1
	for _, line := range m.table.Describe(row, cell) {
		y += c.Sentence(y, screen.Sentence{Spans: screen.Plain(c.Theme.Text, line), MaxLines: 2})
	}
}

// entrySpans colours an entry: its figure by rank or state, and each mark by what it means.
func entrySpans(c *screen.Canvas, e table.Entry) []screen.Span {
	figure := screen.Span{Text: e.Text}
	switch {
	case strings.Contains(e.Marks, table.MarkBest):
		figure.Style = c.Theme.Best
	case e.Cell != nil && e.Cell.Broken():
		figure.Style = c.Theme.Bad
	case e.Cell == nil || e.Cell.Summary == nil:
		figure.Style = c.Theme.Muted
	}
	before, after, _ := strings.Cut(e.Suffix(), e.Marks)
	spans := []screen.Span{figure, {Text: before, Style: c.Theme.Muted}}
	for _, r := range e.Marks {
		span := screen.Span{Text: string(r), Style: c.Theme.Muted}
		switch span.Text {
		case table.MarkBest:
			span.Style = c.Theme.Best
		case table.MarkBetter, table.MarkAboveReal:
			span.Style = c.Theme.Good
		case table.MarkWorse, table.MarkBelowReal:
			span.Style = c.Theme.Bad
		case table.MarkTroubled, table.MarkOther:
			span.Style = c.Theme.Warning
		}
		spans = append(spans, span)
	}
	return append(spans, screen.Span{Text: after, Style: c.Theme.Muted})
}
