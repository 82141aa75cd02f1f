package table

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/printable"
)

// csv has bare numbers, and nothing where a figure is not final. Having no room for a caption, it
// says on each row what the figures are, so that no row can be copied without its notice.
func (s Sheet) csv() string {
	records := [][]string{{"direction"}}
	for _, row := range s.Rows {
		records = append(records, []string{printable.SpreadsheetCell(row.Direction)})
	}
	add := func(head string, value func(row SheetRow) string) {
		records[0] = append(records[0], printable.SpreadsheetCell(head))
		for i, row := range s.Rows {
			records[i+1] = append(records[i+1], value(row))
		}
	}
	for i, column := range s.Columns {
		add(column.Name, func(row SheetRow) string { return row.Entries[i].csvValue() })
		if !slices.ContainsFunc(s.Rows, func(row SheetRow) bool { return row.Entries[i].Cell != nil && !row.Entries[i].detail }) {
			continue
		}
		if s.seeded {
			add(column.Name+" sd", func(row SheetRow) string {
				if e := row.Entries[i]; e.Spread != "" {
					return csvNumber(e.Cell.Spread)
				}
				return ""
			})
			add(column.Name+" seeds", func(row SheetRow) string {
				if cell := row.Entries[i].Cell; cell != nil {
					return strconv.Itoa(len(cell.Scored()))
				}
				return ""
			})
		}
		if column.Control != "" {
			add(column.Name+" p against real tags", func(row SheetRow) string {
				if cell := row.Entries[i].Cell; cell != nil && cell.AgainstReal != nil {
					return csvNumber(cell.AgainstReal.P)
				}
				return ""
			})
		} else if s.withPaper {
			add(column.Name+" paper", func(row SheetRow) string { return row.Entries[i].Paper })
		}
	}
	add("best on dev", func(row SheetRow) string {
		if i := slices.IndexFunc(row.Entries, func(e Entry) bool { return e.Cell != nil && e.Cell.Best }); i >= 0 {
			return printable.SpreadsheetCell(row.Entries[i].Cell.System)
		}
		return ""
	})
	add("note", func(row SheetRow) string {
		notes := append([]string{s.Title + "."}, s.Notices...)
		if s.HasControls() {
			notes = append(notes, ControlsNote)
		}
		for _, e := range row.Entries {
			if strings.Contains(e.Marks, MarkOther) {
				notes = append(notes, e.Cell.System+" is scored on other sentences.")
			}
		}
		return printable.SpreadsheetCell(strings.Join(notes, " "))
	})
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(records) // a Builder cannot fail
	return text.String()
}

func (e Entry) csvValue() string {
	switch {
	case e.Number != nil:
		return csvNumber(*e.Number)
	case e.Cell == nil || e.Text == absent || e.Cell.Summary == nil && e.Text != e.Cell.System:
		return ""
	}
	return printable.SpreadsheetCell(e.Text)
}

func csvNumber(value float64) string { return strconv.FormatFloat(value, 'f', 4, 64) }
