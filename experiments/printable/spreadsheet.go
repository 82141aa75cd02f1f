package printable

import "strings"

// SpreadsheetCell returns text for a CSV export. A spreadsheet would run text that starts like a
// formula, so an apostrophe goes in front of it. Write numbers as they are, not through this.
func SpreadsheetCell(text string) string {
	text = Line(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}
