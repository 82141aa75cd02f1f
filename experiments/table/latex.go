package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"anuvad/experiments/indic"
	"anuvad/experiments/printable"
)

var latexSymbols = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '&': `\&`, '%': `\%`, '$': `\$`, '#': `\#`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `$\sim$`, '|': `\textbar{}`, '<': `$<$`, '>': `$>$`,
	'[': `{[}`, ']': `{]}`, '*': `{*}`, // after \\ these would be read as its options
	'±': `$\pm$`, '↑': `$^\uparrow$`, '↓': `$^\downarrow$`, '°': `$^\circ$`, '–': `--`,
	'†': `$^\dagger$`, '‡': `$^\ddagger$`, '≈': `$^\approx$`,
}

// latexText is plain ASCII, so that pdfLaTeX sets it with no package. Indic names are romanised.
func latexText(text string) string {
	var escaped strings.Builder
	for _, r := range norm.NFD.String(indic.Romanise(printable.Line(text))) {
		switch symbol, special := latexSymbols[r]; {
		case special:
			escaped.WriteString(symbol)
		case r <= unicode.MaxASCII:
			escaped.WriteRune(r)
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			escaped.WriteByte('?')
		}
	}
	return escaped.String()
}

// How much fits across a page: columns with each heading on one line, and characters.
const (
	unfoldedColumns = 7
	pageCharacters  = 108
)

func (s Sheet) latex() string {
	var text strings.Builder
	text.WriteString("\\begin{table*}\n\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}\n")
	block := s.block(Block{End: len(s.Rows), Gap: 1}, len(s.Columns) > unfoldedColumns, textWidth)
	for places := block.Places; len(places) > 0; {
		count := block.fitting(places, pageCharacters-len("direction "))
		text.WriteString(s.tabular(places[:count], block.Grouped) + "\\par\\medskip\n")
		places = places[count:]
	}
	// The notes grow with the table, and TeX stops at a caption of some 3,500 characters.
	caption := strings.Join(slices.Concat([]string{s.Title + "."}, s.Notices, s.boldLegend()), " ")
	fmt.Fprintf(&text, "\\caption{%s}\n\\raggedright\n%s\n\\end{table*}\n", latexText(caption), latexText(strings.Join(s.Notes, " ")))
	return text.String()
}

// fitting counts the first places that fit in width: whole groups if any does, and at least one place.
func (b Block) fitting(places []Place, width int) int {
	count := 1
	for count < len(places) && b.Width(places[:count+1]) <= width {
		count++
	}
	for end := count; end > 0 && count < len(places); end-- {
		if places[end].Span > 0 {
			return end
		}
	}
	return count
}

func (s Sheet) tabular(places []Place, grouped bool) string {
	var text strings.Builder
	line := func(cells []string) { text.WriteString(strings.Join(cells, " & ") + ` \\` + "\n") }
	fmt.Fprintf(&text, "\\begin{tabular}{l%s}\n\\hline\n", strings.Repeat("c", len(places)))
	groups, leaves := []string{""}, []string{"direction"}
	for i, place := range places {
		if i == 0 || place.Span > 0 {
			span := 1
			for i+span < len(places) && places[i+span].Span == 0 {
				span++
			}
			groups = append(groups, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, span, latexText(place.Group)))
		}
		leaf := latexText(place.Leaf[0])
		if len(place.Leaf) > 1 {
			leaf = `\shortstack{` + leaf + `\\` + latexText(place.Leaf[1]) + `}`
		}
		leaves = append(leaves, leaf)
	}
	if grouped {
		line(groups)
	}
	line(leaves)
	text.WriteString("\\hline\n")
	for _, row := range s.Rows {
		cells := []string{latexText(row.Direction)}
		for _, place := range places {
			e, best := row.Entries[place.Column].withoutBest()
			figure := latexText(e.Text)
			if best {
				figure = `\textbf{` + figure + `}`
			}
			cells = append(cells, figure+latexText(e.Suffix()+e.Aside()))
		}
		line(cells)
	}
	return text.String() + "\\hline\n\\end{tabular}"
}
