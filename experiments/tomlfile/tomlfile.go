// Package tomlfile reads the text of recipes and themes, within limits that their parser lacks.
package tomlfile

import (
	"fmt"
	"regexp"
	"strings"

	"anuvad/experiments/textfile"
)

// The parser's time and memory grow with the square of the depth: 30 kB of braces take gigabytes.
const (
	MaxBytes = 4 << 20
	MaxDepth = 12
)

// Read returns a whole file as UTF-8, with a line feed after each line.
func Read(path string) (string, error) {
	lines, err := textfile.Open(path)
	if err != nil {
		return "", err
	}
	defer lines.Close()
	var text strings.Builder
	for lines.Scan() {
		if text.WriteString(lines.Text() + "\n"); text.Len() > MaxBytes {
			return "", fmt.Errorf("%s is over %d MB, too large for a recipe or a theme: check that it is the file you meant", path, MaxBytes>>20)
		}
	}
	if lines.Err() != nil {
		return "", lines.Err()
	}
	if err := CheckDepth(text.String()); err != nil {
		return "", fmt.Errorf("%s, %w", path, err)
	}
	return text.String(), nil
}

var stringOrComment = regexp.MustCompile(`(?s)"""(?:\\.?|[^\\])*?(?:"{3,5}|$)|'''.*?(?:'{3,5}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#[^\n]*`)

// CheckDepth refuses TOML whose brackets and dotted keys go deeper than MaxDepth.
func CheckDepth(text string) error {
	lineFeeds := func(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }
	line, brackets, dots := 1, 0, 0
	for _, c := range []byte(stringOrComment.ReplaceAllStringFunc(text, lineFeeds)) {
		switch c {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets--
		case '.':
			dots++
		case '\n':
			line, dots = line+1, 0
		case ',', '=':
			dots = 0
		}
		if brackets+dots > MaxDepth {
			return fmt.Errorf("line %d: brackets or keys are nested over %d deep; close each bracket, and put text in quotes", line, MaxDepth)
		}
	}
	return nil
}
