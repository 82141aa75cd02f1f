package table

import (
	"regexp"
	"slices"
	"strings"

	"anuvad/experiments/printable"
)

var markdownSpecial = regexp.MustCompile("[\\\\|*_`\\[\\]<>&~#$]")

func markdownText(text string) string {
	return markdownSpecial.ReplaceAllString(printable.Line(text), `\$0`)
}

// withoutBest takes the mark of the best from an entry, for formats that set it in bold.
func (e Entry) withoutBest() (Entry, bool) {
	before, after, best := strings.Cut(e.Marks, MarkBest)
	e.Marks = before + after
	return e, best
}

// boldLegend is the legend of such a format, as a sentence.
func (s Sheet) boldLegend() []string {
	if len(s.Legend) == 0 {
		return nil
	}
	return []string{strings.Replace(strings.Join(s.Legend, ", "), MarkBest+" ", "Bold: ", 1) + "."}
}

func (s Sheet) markdown() string {
	var text strings.Builder
	line := func(cells []string) { text.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	heads, rules := []string{"direction"}, []string{"---"}
	for _, column := range s.Columns {
		heads, rules = append(heads, markdownText(column.Name)), append(rules, "---")
	}
	line(heads)
	line(rules)
	for _, row := range s.Rows {
		cells := []string{markdownText(row.Direction)}
		for _, entry := range row.Entries {
			e, best := entry.withoutBest()
			figure := markdownText(e.Text)
			if best {
				figure = "**" + figure + "**"
			}
			cells = append(cells, figure+markdownText(e.Suffix()+e.Aside()))
		}
		line(cells)
	}
	text.WriteString("\n")
	for _, paragraph := range slices.Concat([]string{s.Title + "."}, s.Notices, s.boldLegend(), s.Notes) {
		text.WriteString(markdownText(paragraph) + "\n")
	}
	return text.String()
}
