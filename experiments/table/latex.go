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

// unfoldedColumns is as many as fit across a page with each heading on one line.
const unfoldedColumns = 7

func (s Sheet) latex() string {
	var text strings.Builder
	line := func(cells []string) { text.WriteString(strings.Join(cells, " & ") + ` \\` + "\n") }
	fmt.Fprintf(&text, "\\begin{table*}\n\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}\n\\begin{tabular}{l%s}\n\\hline\n", strings.Repeat("c", len(s.Columns)))
	block := s.block(Block{End: len(s.Rows)}, len(s.Columns) > unfoldedColumns, textWidth)
	groups, leaves := []string{""}, []string{"direction"}
	for _, place := range block.Places {
		if place.Span > 0 {
			groups = append(groups, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, place.Span, latexText(place.Group)))
		}
		leaf := latexText(place.Leaf[0])
		if len(place.Leaf) > 1 {
			leaf = `\shortstack{` + leaf + `\\` + latexText(place.Leaf[1]) + `}`
		}
		leaves = append(leaves, leaf)
	}
	if block.Grouped {
		line(groups)
	}
	line(leaves)
	text.WriteString("\\hline\n")
	for _, row := range s.Rows {
		cells := []string{latexText(row.Direction)}
		for _, entry := range row.Entries {
			e, best := entry.withoutBest()
			figure := latexText(e.Text)
			if best {
				figure = `\textbf{` + figure + `}`
			}
			cells = append(cells, figure+latexText(e.Suffix()+e.Aside()))
		}
		line(cells)
	}
	caption := strings.Join(slices.Concat([]string{s.Title + "."}, s.Notices, s.boldLegend(), s.Notes), " ")
	fmt.Fprintf(&text, "\\hline\n\\end{tabular}\n\\caption{%s}\n\\end{table*}\n", latexText(caption))
	return text.String()
}
