package textfile

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func cellsOf(t *testing.T, text string) (rows [][]string) {
	s, err := Open(save(t, "table.tsv", text))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for s.Scan() {
		rows = append(rows, s.Cells())
	}
	return rows
}

func TestQuotesAreUndoneOnlyWhereAProgramWroteThem(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\n\"c, d\"\te\n":                   `[[a b] [c, d e]]`,
		"a, b\t\"c \"\"d\"\"\"\n":               `[[a, b c "d"]]`,
		"\"a\nb\"\tc\nd\te\n":                   `[[a b c] [d e]]`,
		"\"Stop\"\ta\n":                         `[["Stop" a]]`,
		"\"a, b\"\tc, d\n":                      `[["a, b" c, d]]`,
		"a \"b\"\t\"c \"\"d\"\"\"\n":            `[[a "b" "c ""d"""]]`,
		"\"He began.\tक\nThen he ended.\"\tख\n": `[["He began. क] [Then he ended." ख]]`,
		"\"never closed\ta\nb\tc\n":             `[["never closed a] [b c]]`,
		"\"a, b\"\tc\nsome \"rows\" later\td\n": `[["a, b" c] [some "rows" later d]]`,
	} {
		if got := fmt.Sprint(cellsOf(t, text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// Any cells that a program writes as CSV with tabs are read back.
func FuzzTabbedCells(f *testing.F) {
	f.Add("a \"stop\" sign", "b, c\nd")
	f.Fuzz(func(t *testing.T, first, second string) {
		cellsOf(t, first+"\t"+second)
		row := []string{"a" + first + "a", "b" + second + "b"}
		all := strings.Join(row, "")
		if _, err := Read(save(t, "text", "\n"+all)); err != nil || strings.ContainsAny(all, "\t\r\ufeff") {
			return
		}
		var written strings.Builder
		w := csv.NewWriter(&written)
		w.Comma = '\t'
		_ = w.WriteAll([][]string{{"en", "hi"}, row})
		if got := cellsOf(t, written.String()); len(got) != 2 || !slices.Equal(got[1], []string{oneLine(row[0]), oneLine(row[1])}) {
			t.Fatalf("%q came back as %q", row, got)
		}
	})
}
