package table

import (
	"fmt"
	"slices"

	"anuvad/experiments/analysis"
	"anuvad/experiments/table"
	"anuvad/tui/screen"
)

func (m *Model) openSentences() { m.compare(m.cell()) }

// markCell marks the cell, or compares it with the one that is marked in its row.
func (m *Model) markCell() {
	cell := m.cell()
	if !m.hasOutput(cell) {
		return
	}
	here := mark{m.sheet.Rows[m.row].Direction, cell.System}
	switch marked := m.markedInRow(); {
	case m.mark == here:
		m.mark = mark{}
	case marked != nil:
		m.mark = mark{}
		m.compare(marked, cell)
	default:
		m.mark = here
		m.host.Say("Marked. Press space on another %s cell to compare the two.", here.direction)
	}
}

func (m *Model) markedInRow() *table.Cell {
	row := m.table.Rows[m.row]
	at := slices.IndexFunc(row.Cells, func(c *table.Cell) bool { return c != nil && m.mark == mark{row.Direction.String(), c.System} })
	if at < 0 {
		return nil
	}
	return row.Cells[at]
}

// compareWithBaseline sets the cell against the marked one or the baseline; the baseline itself is
// set against the row's best, and a control against its real tags.
func (m *Model) compareWithBaseline() {
	row := m.table.Rows[m.row]
	first, second := m.markedInRow(), m.cell()
	if first == nil && second != nil && second.Real() != nil {
		first, second = second, second.Real()
	} else if first == nil {
		first = row.Baseline()
	}
	if first == second {
		second = row.Best()
	}
	if first == nil || second == nil || first == second {
		m.host.Say("Move to another cell of the row to compare it with this one.")
		return
	}
	m.compare(first, second)
}

func (m *Model) hasOutput(cell *table.Cell) bool {
	if cell == nil || len(cell.Written()) == 0 {
		m.host.Say("There is no %s output here yet: a run writes it when training ends.", m.table.Split)
		return false
	}
	return true
}

// compare opens the cells' sentences. Of several seeds, it takes the first that has an output.
func (m *Model) compare(cells ...*table.Cell) {
	request := screen.OpenCompare{Split: m.table.Split, Direction: m.sheet.Rows[m.row].Direction}
	for _, cell := range cells {
		if !m.hasOutput(cell) {
			return
		}
		seed, name := cell.Written()[0], cell.System
		if len(cell.Runs) > 1 {
			name += fmt.Sprintf(" seed %d", seed.Seed)
		}
		request.Systems, request.Names = append(request.Systems, analysis.Under(seed.Dir, cell.Control)), append(request.Names, name)
	}
	m.host.Open(request)
}

func (m *Model) openCurves() {
	if cell := m.cell(); cell != nil {
		var dirs []string
		for _, seed := range cell.Runs {
			dirs = append(dirs, seed.Dir)
		}
		m.host.Open(screen.OpenCurves{Runs: dirs})
	}
}
