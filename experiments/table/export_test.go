package table_test

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table"
	"anuvad/experiments/table/tabletest"
)

func setups(t *testing.T, recipe string, sets ...string) run.Group {
	group := runtest.Create(t, tabletest.Isolate(t), "setups", recipe, sets...)
	for i, entry := range group.Runs {
		tabletest.Finish(t, entry, 0.6-float64(i)/100, 0.5)
	}
	return group
}

func records(t rapid.TB, sheet table.Sheet) [][]string {
	records, err := csv.NewReader(strings.NewReader(sheet.Export("csv", 0))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestEveryFormatHasARowPerDirectionAndTheNotice(t *testing.T) {
	group := setups(t, "vg-tag-setups")
	for _, request := range []table.Request{{}, {BestOnly: true}} {
		sheet := build(t, request, group).Sheet(table.Score, true)
		for _, format := range table.Formats() {
			text := sheet.Export(format, 0)
			expect(t, text, "generated", "not the paper's")
			for _, direction := range group.Directions() {
				if rows := strings.Count(text, direction.String()); rows != 1 {
					t.Errorf("%s has %d rows for %s:\n%s", format, rows, direction, text)
				}
			}
		}
	}
}

func TestCSVHoldsEachScoreUnderItsSystem(t *testing.T) {
	built := build(t, table.Request{}, setups(t, "vg-tag-setups"))
	rows, cells := records(t, built.Sheet(table.Score, false)), 0
	for i, row := range built.Rows {
		for k, cell := range row.Cells {
			want := ""
			if cell != nil {
				want = strconv.FormatFloat(cell.Score, 'f', 4, 64)
				cells++
			}
			if rows[0][k+1] != built.Columns[k].Name || rows[i+1][k+1] != want {
				t.Errorf("%s, %s: %q, want %q", row.Direction, rows[0][k+1], rows[i+1][k+1], want)
			}
		}
		if best := rows[i+1][slices.Index(rows[0], "best on dev")]; best != row.Best().System {
			t.Errorf("the best in %s is %q", row.Direction, best)
		}
	}
	if cells != 30 {
		t.Errorf("%d cells, want 30", cells)
	}
}

func TestTextFitsATerminal(t *testing.T) {
	text := build(t, table.Request{}, setups(t, "tag-setups")).Sheet(table.Score, false).Export("text", 80)
	for line := range strings.SplitSeq(text, "\n") {
		if len([]rune(line)) > 80 {
			t.Fatalf("%q is too long in:\n%s", line, text)
		}
	}
}

func TestPaperFiguresFollowTheirCells(t *testing.T) {
	group := setups(t, "tag-setups")
	paper := func(request table.Request, direction, system string) float64 {
		for _, row := range build(t, request, group).Rows {
			for _, cell := range row.Cells {
				if cell != nil && row.Direction.String() == direction && cell.System == system && cell.Paper != nil {
					return cell.Paper.BLEU
				}
			}
		}
		return 0
	}
	got := []float64{
		paper(table.Request{}, "hi-en", "no-tag phase1"),
		paper(table.Request{}, "en-ml", "both-tags phase2-all"),
		paper(table.Request{Split: "test"}, "en-hi", "target-tag phase1"),
	}
	if !slices.Equal(got, []float64{18.7, 2.0, 25.37}) {
		t.Errorf("figures %v", got)
	}
}

func TestTable3IsEmbeddedInFull(t *testing.T) {
	figures, err := os.ReadFile("paper.csv")
	runtest.Check(t, err)
	places := map[string]bool{}
	for line := range strings.Lines(string(figures)) {
		if place, _, dev := strings.Cut(line, ",dev,"); dev && strings.HasPrefix(place, "tag-setups,") {
			places[place] = true
		}
	}
	if len(places) != 150 {
		t.Errorf("%d distinct cells, want 150", len(places))
	}
}

func TestNamesStayText(t *testing.T) {
	built := build(t, table.Request{}, widths(t))
	plain := built.Sheet(table.Score, false)
	unescaped := strings.NewReplacer(`\\`, "", `\|`, "", `\&`, "", `\{`, "", `\}`, "", `\%`, "", `\#`, "", `\_`, "", `\$`, "")
	count := func(sheet table.Sheet, format, special string) int {
		return strings.Count(unescaped.Replace(sheet.Export(format, 0)), special)
	}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOfN(rapid.RuneFrom([]rune("=+-@ a\t\n\x1b\u202e\"',|&%#_$\\{}[]*~^<कि€")), 1, 12, -1).Draw(t, "name")
		built.Name, built.Notices = name, []string{name}
		built.Columns[1] = table.Column{Name: name, Head: table.Head{Group: "model.width", Leaf: name}}
		built.Rows[0].Cells[1].System = name
		sheet := built.Sheet(table.Score, false)
		for _, format := range table.Formats() {
			text := sheet.Export(format, 0)
			if strings.ContainsAny(text, "\t\x1b\u202e") || format == "latex" && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
				t.Fatalf("%s: %q", format, text)
			}
		}
		for _, field := range slices.Concat(records(t, sheet)...) {
			if strings.IndexAny(strings.TrimSpace(field), "=+-@") == 0 {
				t.Fatalf("%q starts a formula", field)
			}
		}
		for _, special := range []string{"&", "%", "#", "_"} {
			if count(sheet, "latex", special) != count(plain, "latex", special) {
				t.Fatalf("a bare %s in:\n%s", special, sheet.Export("latex", 0))
			}
		}
		if count(sheet, "latex", "{") != count(sheet, "latex", "}") || count(sheet, "markdown", "|") != count(plain, "markdown", "|") {
			t.Fatalf("broken:\n%s\n%s", sheet.Export("latex", 0), sheet.Export("markdown", 0))
		}
	})
}
