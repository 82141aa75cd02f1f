package textfile

import (
	"strings"
	"unicode"
)

// Printable returns text as one line that cannot act on a terminal. Tabs and line breaks become spaces, other
// control characters become their pictures (␛ for escape), and direction controls and invalid bytes become U+FFFD.
// ZWJ and ZWNJ stay, since they choose the shapes of Indic letters.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case r >= '\t' && r <= '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return ' '
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
