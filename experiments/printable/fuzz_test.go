package printable

import (
	"regexp"
	"testing"
	"unicode/utf8"
)

var (
	acting  = regexp.MustCompile(`[\p{Cc}\x{2028}-\x{202e}\x{2066}-\x{2069}\x{200e}\x{200f}\x{61c}]`)
	formula = regexp.MustCompile(`^\s*[-=+@]|;[\s"]*[=@]|;[-+]`)
)

func FuzzPrintable(f *testing.F) {
	f.Add(" =a\x1b[2J\u202e\xff;=1")
	f.Fuzz(func(t *testing.T, text string) {
		line, cell := Line(text), SpreadsheetCell(text)
		if acting.MatchString(line+cell) || !utf8.ValidString(line+cell) || formula.MatchString(cell) {
			t.Fatalf("got %q and %q", line, cell)
		}
	})
}
