// Package printable keeps users' text from acting on a terminal.
package printable

import (
	"strings"
	"unicode"
)

// Line returns text that can only draw itself, on one line. Tabs and line breaks become spaces; other controls,
// direction controls and invalid bytes become U+FFFD. Joiners stay, since Indic scripts spell with them.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || r >= '\u061c' && unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Lines is Line for text whose line feeds are meant.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}
