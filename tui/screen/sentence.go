package screen

import (
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"anuvad/experiments/indic"
	"anuvad/experiments/printable"
	"anuvad/themes"
)

// Sentence is a label on the left and then the user's text, which takes the rest of the canvas's width. It shows
// typeset, as terminal text or romanised, as the user has chosen.
type Sentence struct {
	Label      []Span // a name, a score
	LabelWidth int    // the column where the text starts; 0 is one past the label, or the edge if there is none
	// Spans are joined as they are, so put the spaces in. One that ends inside a cluster colours all of that cluster.
	Spans    []Span
	MaxLines int  // the text is cut with an ellipsis after this many lines; 0 wraps all of it
	Selected bool // in focus: romanised beneath, where the terminal has no pictures
	Large    bool // typeset two rows to a line
	// OnClick is given the index of the span that is clicked.
	OnClick func(span int)
}

// Plain makes the spans of a text in one style.
func Plain(style themes.Style, text string) []Span { return []Span{{text, style}} }

// Sentence draws s from row y and returns how many rows it takes, whether or not they all fit.
func (c *Canvas) Sentence(y int, s Sentence) int {
	left := c.textColumn(s)
	c.Sub(0, y, left-1, 1).Spans(0, 0, s.Label...)
	top := y
	for _, block := range c.layOut(s, c.W-left) {
		for _, line := range block.lines {
			if y >= 0 && y < c.H {
				c.drawLine(left, y, block, line, s)
			}
			y += block.rows
		}
	}
	return y - top
}

// SentenceHeight is how many rows Sentence would take on this canvas.
func (c *Canvas) SentenceHeight(s Sentence) int {
	height := 0
	for _, block := range c.layOut(s, c.W-c.textColumn(s)) {
		height += block.rows * len(block.lines)
	}
	return height
}

func (c *Canvas) textColumn(s Sentence) int {
	if s.LabelWidth > 0 || len(s.Label) == 0 {
		return s.LabelWidth
	}
	width := 1
	for _, span := range s.Label {
		width += c.Width(span.Text)
	}
	return width
}

// block is a text broken into lines.
type block struct {
	text    string
	ends    []int // where each of the sentence's spans ends in text
	lines   []line
	rows    int // to a line
	typeset bool
	gloss   bool
}

func (c *Canvas) layOut(s Sentence, width int) []block {
	main := joinSpans(s.Spans)
	blocks := []block{main}
	switch {
	case !indic.HasIndic(main.text):
	case c.Reading == Romanised:
		blocks[0] = main.romanised()
	case c.Reading == Typeset:
		blocks[0].typeset = true
		if s.Large {
			blocks[0].rows = 2
		}
	case c.Gloss && s.Selected:
		gloss := main.romanised()
		gloss.gloss = true
		blocks = append(blocks, gloss)
	}
	for i, b := range blocks {
		blocks[i].lines = wrap(b.text, float64(width), s.MaxLines, c.measure(b))
	}
	return blocks
}

func (c *Canvas) measure(b block) func(string) float64 {
	if b.typeset {
		return func(text string) float64 { return c.Advance(text, b.rows) }
	}
	return func(text string) float64 {
		if isPlainASCII(text) {
			return float64(len(text))
		}
		return float64(ansi.StringWidthWc(text))
	}
}

// joinSpans makes one printable text of the spans, and moves each span's end to the end of its cluster.
func joinSpans(spans []Span) block {
	var joined strings.Builder
	ends := make([]int, len(spans))
	for i, span := range spans {
		joined.WriteString(printable.Line(span.Text))
		ends[i] = joined.Len()
	}
	text := joined.String()
	for i, end := range ends {
		if end == 0 || end == len(text) || text[end] < 0x80 {
			continue
		}
		word := strings.LastIndexByte(text[:end], ' ') + 1
		for _, clusterEnd := range clusterEnds(text[word:], end-word) {
			if word+clusterEnd >= end {
				ends[i] = word + clusterEnd
				break
			}
		}
	}
	return block{text: text, ends: ends, rows: 1}
}

func (b block) romanised() block {
	var text strings.Builder
	ends, start := make([]int, len(b.ends)), 0
	for i, end := range b.ends {
		end = max(end, start)
		text.WriteString(indic.Romanise(b.text[start:end]))
		ends[i], start = text.Len(), end
	}
	return block{text: text.String(), ends: ends, rows: 1}
}

func (c *Canvas) drawLine(x, y int, b block, l line, s Sentence) {
	var spans []Span
	measure, start := c.measure(b), l.start
	for i, end := range b.ends {
		if end = min(end, l.end); end <= start {
			continue
		}
		style := s.Spans[i].Style
		if b.gloss {
			style = style.Over(c.Theme.Muted)
		}
		spans = append(spans, Span{b.text[start:end], style})
		if s.OnClick != nil {
			from, to := math.Round(measure(b.text[l.start:start])), math.Round(measure(b.text[l.start:end]))
			c.Sub(x+int(from), y, int(to-from), b.rows).OnClick(func(int, int) { s.OnClick(i) })
		}
		start = end
	}
	if l.cut {
		spans = append(spans, Span{ellipsis, c.Theme.Muted})
	}
	if len(spans) > 0 && (b.typeset || indic.HasIndic(b.text[l.start:l.end])) {
		c.patch(x, y, b.rows, spans)
		return
	}
	for _, span := range spans {
		x = c.plain(x, y, span.Style, span.Text)
	}
}
