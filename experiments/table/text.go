package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"anuvad/experiments/printable"
)

// Formats lists the ways to write a sheet, the default first.
func Formats() []string { return []string{"text", "markdown", "csv", "latex"} }

// CheckFormat refuses what is not one of Formats.
func CheckFormat(format string) error {
	if !slices.Contains(Formats(), format) {
		return fmt.Errorf("unknown format %q: choose from %s", format, strings.Join(Formats(), ", "))
	}
	return nil
}

// Export writes the sheet in one of Formats. Text is fitted to width cells, unless that is 0.
func (s Sheet) Export(format string, width int) string {
	switch format {
	case "markdown":
		return s.markdown()
	case "csv":
		return s.csv()
	case "latex":
		return s.latex()
	}
	return s.text(cmp.Or(width, math.MaxInt32))
}

func textWidth(text string) int { return ansi.StringWidthWc(printable.Line(text)) }

// Margin is the room that the directions take at the left of the rows.
func (s Sheet) Margin() (margin int) {
	for _, row := range s.Rows {
		margin = max(margin, textWidth(row.Direction)+2)
	}
	return margin
}

func (s Sheet) text(width int) string {
	var lines []string
	prose := func(paragraphs ...string) {
		for _, paragraph := range paragraphs {
			lines = append(lines, ansi.WordwrapWc(printable.Line(paragraph), width, ""))
		}
	}
	prose(s.Title)
	prose(s.Notices...)
	margin := s.Margin()
	for _, block := range s.Blocks(width-margin, textWidth) {
		// line puts each place's text at its own position, whatever the width of those before.
		line := func(text string, part func(i int, place Place) string) {
			x := margin
			for i, place := range block.Places {
				if part := part(i, place); part != "" {
					text += strings.Repeat(" ", max(x-textWidth(text), 0)) + printable.Line(part)
				}
				x += place.Width + block.Gap
			}
			lines = append(lines, text)
		}
		lines = append(lines, "")
		if block.Grouped {
			line("", func(i int, place Place) string {
				if place.Span == 0 || place.Group == "" {
					return ""
				}
				rule := block.Width(block.Places[i:i+place.Span]) - textWidth(place.Group) - 1
				return place.Group + around(" ", strings.Repeat("─", max(rule, 0)), "")
			})
		}
		for n := range block.LeafLines {
			line("", func(_ int, place Place) string {
				return strings.Join(place.Leaf[min(n, len(place.Leaf)):min(n+1, len(place.Leaf))], "")
			})
		}
		for _, row := range s.Rows[block.First:block.End] {
			line(printable.Line(row.Direction), func(_ int, place Place) string {
				e := row.Entries[place.Column]
				text := strings.Repeat(" ", place.Indent(e, textWidth)) + e.Text + e.Suffix()
				if e.Paper != "" {
					text += strings.Repeat(" ", place.Aside-textWidth(text)) + e.Aside()
				}
				return text
			})
		}
	}
	lines = append(lines, "")
	if len(s.Legend) > 0 {
		prose(strings.Join(s.Legend, ", "))
	}
	prose(s.Notes...)
	return strings.Join(lines, "\n") + "\n"
}
