package textfile

import (
	"os"
	"strings"
)

// Cells splits the current line at its tabs. Quotes are literal, as published corpora mean them, unless the whole file
// is quoted as a spreadsheet does it. A cell may then go on in further lines, which are scanned too.
func (s *Scanner) Cells() []string {
	if !s.quotingKnown && (strings.HasPrefix(s.text, `"`) || strings.Contains(s.text, "\t\"")) {
		s.quotingKnown, s.quoted = true, s.file != nil && quotedAsNeeded(s.name)
	}
	if !s.quoted {
		return strings.Split(s.text, "\t")
	}
	cells := splitOutsideQuotes(s.wholeRow())
	for i, cell := range cells {
		text, _ := unquote(cell)
		cells[i] = oneLine(text)
	}
	return cells
}

// quotedAsNeeded reports whether a tab-separated file has quotes round the cells that need them, and nowhere else.
// Excel counts a comma as a need, and other programs do not.
func quotedAsNeeded(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe cannot be read twice
		return false
	}
	s, err := Open(path)
	if err != nil {
		return false
	}
	defer s.Close()
	var needed, commaQuoted, commaBare bool
	for s.Scan() {
		for _, cell := range splitOutsideQuotes(s.wholeRow()) {
			switch text, quoted := unquote(cell); {
			case !quoted && strings.Contains(cell, `"`):
				return false
			case !quoted:
				commaBare = commaBare || strings.Contains(cell, ",")
			case strings.Contains(text, "\t") && strings.Contains(text, "\n"): // a quotation that runs over several rows
				return false
			case text == "" || strings.ContainsAny(text, "\"\n"):
				needed = true
			case strings.Contains(text, ","):
				commaQuoted = true
			case !strings.Contains(text, "\t"):
				return false
			}
		}
	}
	if commaQuoted {
		return !commaBare
	}
	return needed
}

// wholeRow is the current line, and as many more as it takes to close its quotes.
func (s *Scanner) wholeRow() string {
	row, quotes := []byte(s.text), strings.Count(s.text, `"`)
	for quotes%2 == 1 && len(row) < MaxLine && s.Scan() {
		row, quotes = append(append(row, '\n'), s.text...), quotes+strings.Count(s.text, `"`)
	}
	return string(row)
}

// oneLine keeps a sentence on one line wherever it is written next.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", " ") }

func splitOutsideQuotes(row string) (cells []string) {
	start, inside := 0, false
	for i := range len(row) {
		if inside = inside != (row[i] == '"'); row[i] == '\t' && !inside {
			cells, start = append(cells, row[start:i]), i+1
		}
	}
	return append(cells, row[start:])
}

// unquote undoes the quoting of a CSV writer, and leaves any other cell alone.
func unquote(cell string) (text string, quoted bool) {
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell, false
	}
	inner := cell[1 : len(cell)-1]
	if 2*strings.Count(inner, `""`) != strings.Count(inner, `"`) {
		return cell, false
	}
	return strings.ReplaceAll(inner, `""`, `"`), true
}
