package screen

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxInput is the most bytes that an Input holds; a longer paste is refused whole.
const MaxInput = 16 << 10

// Input is one line of text being typed. Its caret moves by cluster, so it never lands inside a conjunct, while
// backspace takes one code point, so that a vowel sign can be corrected alone. Its zero value is ready.
type Input struct {
	Placeholder string
	// OnChange is called after the user has changed the text.
	OnChange func(text string)

	text  string
	caret int // a byte offset
}

// Text returns what has been typed.
func (in *Input) Text() string { return in.text }

// SetText replaces the text and puts the caret at its end, without calling OnChange.
func (in *Input) SetText(text string) { in.text, in.caret = text, len(text) }

// Insert puts typed or pasted text at the caret, and reports whether there was room. Line breaks and tabs become
// spaces, and other control characters are dropped.
func (in *Input) Insert(text string) bool {
	if len(in.text)+len(text) > MaxInput {
		return false
	}
	text = strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\r\n", " ")
	in.replace(in.caret, in.caret, strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r) && unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return -1
		}
		return r
	}, text))
	return true
}

// Keys are the editing keys. The workbench dispatches them for the Input in focus.
func (in *Input) Keys() []Key {
	return []Key{
		Bind("left", func() { in.caret, _ = in.around() }, "left", "ctrl+b"),
		Bind("right", func() { _, in.caret = in.around() }, "right", "ctrl+f"),
		Bind("word left", func() { in.caret = in.wordStart() }, "ctrl+left", "alt+b", "alt+left"),
		Bind("word right", func() { in.caret = in.wordEnd() }, "ctrl+right", "alt+f", "alt+right"),
		Bind("start of line", func() { in.caret = 0 }, "home", "ctrl+a"),
		Bind("end of line", func() { in.caret = len(in.text) }, "end", "ctrl+e"),
		Bind("delete back", func() {
			_, size := utf8.DecodeLastRuneInString(in.text[:in.caret])
			in.replace(in.caret-size, in.caret, "")
		}, "backspace", "ctrl+h", "shift+backspace"),
		Bind("delete", func() { _, next := in.around(); in.replace(in.caret, next, "") }, "delete", "ctrl+d"),
		Bind("delete word", func() { in.replace(in.wordStart(), in.caret, "") }, "ctrl+w", "alt+backspace"),
		Bind("delete to start", func() { in.replace(0, in.caret, "") }, "ctrl+u"),
		Bind("delete to end", func() { in.replace(in.caret, len(in.text), "") }, "ctrl+k"),
	}
}

// Draw draws the text on the canvas's first row, scrolled so that the caret shows if the input is in focus.
func (in *Input) Draw(c *Canvas, focused bool) {
	if in.text == "" {
		x := 0
		if focused {
			x = c.Text(0, 0, c.Theme.Cursor, " ")
		}
		c.Text(x, 0, c.Theme.Muted, in.Placeholder)
		return
	}
	if !focused {
		c.Sentence(0, Sentence{Spans: []Span{{Text: in.text}}, MaxLines: 1})
		return
	}
	_, next := in.around()
	starts := append([]int{0}, clusterEnds(in.text[:in.caret], len(in.text))...)
	starts = starts[max(len(starts)-2*c.W-1, 0):]
	first := sort.Search(len(starts)-1, func(i int) bool { return c.Width(in.text[starts[i]:next]) <= c.W-3 })
	spans := []Span{{Text: in.text[starts[first]:in.caret]}, {in.text[in.caret:next], c.Theme.Cursor}, {Text: in.text[next:]}}
	if next == in.caret {
		spans[1].Text = " "
	}
	c.Sentence(0, Sentence{Spans: spans, MaxLines: 1})
}

func (in *Input) replace(from, to int, with string) {
	if from == to && with == "" {
		return
	}
	in.text, in.caret = in.text[:from]+with+in.text[to:], from+len(with)
	if in.OnChange != nil {
		in.OnChange(in.text)
	}
}

// around returns the cluster boundaries on either side of the caret.
func (in *Input) around() (previous, next int) {
	for _, end := range clusterEnds(in.text, in.caret+1) {
		if end > in.caret {
			return previous, end
		}
		if end < in.caret {
			previous = end
		}
	}
	return previous, len(in.text)
}

func (in *Input) wordStart() int {
	return strings.LastIndexByte(strings.TrimRight(in.text[:in.caret], " "), ' ') + 1
}

func (in *Input) wordEnd() int {
	rest := strings.TrimLeft(in.text[in.caret:], " ")
	word, _, _ := strings.Cut(rest, " ")
	return len(in.text) - len(rest) + len(word)
}
