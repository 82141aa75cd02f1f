package printable

import (
	"regexp"
	"strings"
)

// laterFormula would start a cell of its own where spreadsheets part cells at semicolons.
var laterFormula = regexp.MustCompile(`;([\s"]*[=@]|"*[-+])`)

// SpreadsheetCell returns text for a CSV export. A spreadsheet would run text that starts like a
// formula, so an apostrophe goes in front of it. Write numbers as they are, not through this.
func SpreadsheetCell(text string) string {
	text = laterFormula.ReplaceAllString(Line(text), ";'$1")
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}
