package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/table"
)

const manySystems = 48

// manyControls is far wider than a page, and has a note for each system.
func manyControls(t *testing.T) table.Sheet {
	_, tagged := plainAndTagged(t)
	sheet := build(t, table.Request{}, tagged).Sheet(table.Score, false)
	columns := sheet.Columns[:3]
	sheet.Columns, sheet.Notes = nil, slices.Repeat(sheet.Notes, manySystems)
	sheet.Rows[0].Entries = slices.Repeat(sheet.Rows[0].Entries[:3], manySystems)
	for i := range manySystems {
		for _, column := range columns {
			column.Head.Group = fmt.Sprint("system ", i)
			sheet.Columns = append(sheet.Columns, column)
		}
	}
	sheet.Rows = sheet.Rows[:1]
	return sheet
}

func TestWideLaTeXIsPartedBetweenSystems(t *testing.T) {
	text := manyControls(t).Export("latex", 0)
	_, caption, _ := strings.Cut(text, `\caption`)
	caption, _, _ = strings.Cut(caption, "\n")
	if strings.Count(text, `\begin{tabular}`) < 2 || strings.Count(text, `\multicolumn{3}`) != manySystems || len(caption) > 1000 {
		t.Error(text)
	}
}

func TestLaTeXHeadingsStayOverTheirColumnsBesideAnEmptyOne(t *testing.T) {
	sheet := build(t, table.Request{}, widths(t)).Sheet(table.Score, false)
	for _, row := range sheet.Rows {
		row.Entries[0] = table.Entry{}
	}
	_, text, _ := strings.Cut(sheet.Export("latex", 0), "\ndirection")
	lines := strings.Split(text, "\n")
	if heading, row := lines[0], lines[2]; strings.Count(heading, "&") != strings.Count(row, "&") || !strings.Contains(row, "&") {
		t.Errorf("%s\nstands over\n%s", heading, row)
	}
}
