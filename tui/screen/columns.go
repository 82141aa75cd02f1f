package screen

import (
	"slices"

	"anuvad/themes"
)

// Column describes one column of a table.
type Column struct {
	Title string
	Width int  // the least that it needs
	Grow  bool // takes a share of the spare width
	Max   int  // the most that it grows to; 0 for no limit
	Right bool // aligned right, for numbers
	Drop  int  // when the columns do not fit, those with the highest Drop go first; 0 never goes
}

// Columns is a set of columns fitted to a width.
type Columns struct {
	columns []Column
	x       []int
}

const columnGap = 2

// FitColumns lays columns out over a width, two cells apart.
func FitColumns(width int, columns ...Column) Columns {
	columns = slices.Clone(columns)
	spare := width + columnGap
	for _, column := range columns {
		if column.Width > 0 {
			spare -= column.Width + columnGap
		}
	}
	for spare < 0 {
		first := 0
		for i, column := range columns {
			if column.Drop >= columns[first].Drop {
				first = i
			}
		}
		if len(columns) == 0 || columns[first].Drop == 0 {
			break
		}
		if columns[first].Width > 0 {
			spare += columns[first].Width + columnGap
		}
		columns[first] = Column{}
	}
	for grew := true; grew; {
		grew = false
		for i, column := range columns {
			if spare > 0 && column.Grow && column.Width > 0 && (column.Max == 0 || column.Width < column.Max) {
				columns[i].Width++
				spare, grew = spare-1, true
			}
		}
	}
	fitted, x := Columns{columns: columns}, 0
	for _, column := range columns {
		fitted.x = append(fitted.x, x)
		if column.Width > 0 {
			x += column.Width + columnGap
		}
	}
	return fitted
}

// Cell is the part of a row that column i has. It is empty if the column was dropped.
func (t Columns) Cell(row *Canvas, i int) *Canvas {
	return row.Sub(t.x[i], 0, t.columns[i].Width, row.H)
}

// Header draws the titles on the canvas's first row.
func (t Columns) Header(row *Canvas) {
	for i, column := range t.columns {
		t.draw(row, i, row.Theme.Muted, column.Title)
	}
}

// Draw draws one span for each column, dropped ones included, on the canvas's first row.
func (t Columns) Draw(row *Canvas, cells ...Span) {
	for i, cell := range cells {
		t.draw(row, i, cell.Style, cell.Text)
	}
}

func (t Columns) draw(row *Canvas, i int, style themes.Style, text string) {
	if t.columns[i].Right {
		t.Cell(row, i).Right(0, style, text)
	} else {
		t.Cell(row, i).Text(0, 0, style, text)
	}
}
