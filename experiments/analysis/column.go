package analysis

import (
	"slices"
	"strings"
)

// A column is one side of every sentence: the sources, the references or a system's outputs. It holds words and not
// text, which in Indic scripts would take five times the memory.
type column struct {
	lexicon *lexicon
	split   func(line string) []string
	tokens  []word         // of all lines, end to end
	spaced  []uint8        // a bit for each token: whether a space comes before it
	starts  []uint32       // in tokens, of each line and of the end
	odd     map[int]string // the lines that their words and spaces do not give back
}

func newColumn(lexicon *lexicon) *column {
	return &column{lexicon: lexicon, split: lexicon.tokenizer.Splitter(), starts: []uint32{0}, odd: map[int]string{}}
}

func (c *column) len() int { return len(c.starts) - 1 }

func (c *column) add(line string) {
	rest, whole := line, true
	for _, text := range c.split(line) {
		var spaced, found bool
		rest, spaced = strings.CutPrefix(rest, " ")
		rest, found = strings.CutPrefix(rest, text)
		whole = whole && found
		at := len(c.tokens)
		if at%8 == 0 {
			c.spaced = append(c.spaced, 0)
		}
		if spaced {
			c.spaced[at/8] |= 1 << (at % 8)
		}
		c.tokens = append(c.tokens, c.lexicon.number(text))
	}
	if !whole || rest != "" {
		c.odd[c.len()] = line
	}
	c.starts = append(c.starts, uint32(len(c.tokens)))
}

func (c *column) words(i int) []word { return c.tokens[c.starts[i]:c.starts[i+1]] }

// line is line i, exactly as it was added.
func (c *column) line(i int) string {
	if line, ok := c.odd[i]; ok {
		return line
	}
	line := make([]byte, 0, 1024) // on the stack
	for at := c.starts[i]; at < c.starts[i+1]; at++ {
		if c.spaced[at/8]>>(at%8)&1 != 0 {
			line = append(line, ' ')
		}
		line = append(line, c.lexicon.text(c.tokens[at])...)
	}
	return string(line)
}

// lines returns up to count lines from the first.
func (c *column) lines(count int) []string {
	lines := make([]string, min(count, c.len()))
	for i := range lines {
		lines[i] = c.line(i)
	}
	return lines
}

func (c *column) sameLine(other *column, i int) bool {
	return slices.Equal(c.words(i), other.words(i)) && c.line(i) == other.line(i)
}

func (c *column) same(other *column) bool {
	for i := range c.len() {
		if !c.sameLine(other, i) {
			return false
		}
	}
	return true
}
