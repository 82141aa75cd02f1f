package screen

import (
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"anuvad/experiments/indic"
	"anuvad/experiments/printable"
	"anuvad/themes"
)

// Reading is how Indic text shows.
type Reading int

// The ways to read.
const (
	TerminalText Reading = iota
	Typeset
	Romanised
)

func (r Reading) String() string { return [...]string{"text", "typeset", "romanised"}[r] }

// Span is a stretch of text in one style.
type Span struct {
	Text  string
	Style themes.Style
}

const ellipsis = "…"

// Text draws any text, the user's too, on one row from x, and returns the x after it. The text is made printable, is
// cut with an ellipsis at the canvas's edge, and follows the reading mode. Line text up by position or with Columns,
// never by padding it with spaces.
func (c *Canvas) Text(x, y int, style themes.Style, text string) int {
	if y < 0 || y >= c.H || x >= c.W {
		return x
	}
	text = c.fit(c.readable(text), c.W-x)
	before, middle, after := cutAroundIndic(text)
	x = c.plain(x, y, style, before)
	if middle != "" {
		x = c.patch(x, y, 1, []Span{{middle, style}})
	}
	return c.plain(x, y, style, after)
}

// Spans draws several texts one after the other, as Text does.
func (c *Canvas) Spans(x, y int, spans ...Span) int {
	for _, span := range spans {
		x = c.Text(x, y, span.Style, span.Text)
	}
	return x
}

// Right draws text so that it ends at the canvas's right edge.
func (c *Canvas) Right(y int, style themes.Style, text string) {
	c.Text(max(c.W-c.Width(text), 0), y, style, text)
}

// Centre draws text in the middle of row y.
func (c *Canvas) Centre(y int, style themes.Style, text string) {
	c.Text(max(c.W-c.Width(text), 0)/2, y, style, text)
}

// Notice fills an empty screen: a heading and lines that say what to do, wrapped, a little above the middle.
func (c *Canvas) Notice(heading string, lines ...string) {
	width := c.Width(heading)
	for _, line := range lines {
		width = max(width, c.Width(line))
	}
	width = min(width, c.W-4, 100)
	box := c.Sub((c.W-width)/2, max(c.H-len(lines)-2, 0)/3, width, c.H)
	y := box.Paragraph(0, c.Theme.Heading, heading) + 1
	for _, line := range lines {
		y += box.Paragraph(y, c.Theme.Text, line)
	}
}

// Paragraph draws wrapped text from row y, and returns how many rows it took.
func (c *Canvas) Paragraph(y int, style themes.Style, text string) int {
	style.Bg = c.base.Bg
	return c.Sentence(y, Sentence{Spans: []Span{{text, style}}})
}

// Width is how many cells Text takes for this text.
func (c *Canvas) Width(text string) int { return c.cells(c.readable(text)) }

func (c *Canvas) readable(text string) string {
	if isPlainASCII(text) {
		return text
	}
	text = printable.Line(text)
	if c.Reading == Romanised {
		return indic.Romanise(text)
	}
	return text
}

// cells is Width for text that is already readable.
func (c *Canvas) cells(text string) int {
	if isPlainASCII(text) {
		return len(text)
	}
	before, middle, after := cutAroundIndic(text)
	return ansi.StringWidthWc(before) + c.patchWidth(middle, 1) + ansi.StringWidthWc(after)
}

// fit cuts text between clusters so that, with an ellipsis, it takes no more than width cells.
func (c *Canvas) fit(text string, width int) string {
	if c.cells(text) <= width {
		return text
	}
	ends := clusterEnds(text, 4*width)
	fits := 0
	for step := len(ends); step > 0; step /= 2 {
		for fits+step <= len(ends) && c.cells(text[:ends[fits+step-1]]) < width {
			fits += step
		}
	}
	if fits == 0 {
		return ellipsis
	}
	return text[:ends[fits-1]] + ellipsis
}

// plain draws printable text that has no Indic letters.
func (c *Canvas) plain(x, y int, style themes.Style, text string) int {
	style = style.Over(c.base)
	ascii := isPlainASCII(text)
	for text != "" {
		cluster, width := text[:1], 1
		if !ascii {
			cluster, width = ansi.FirstGraphemeCluster(text, ansi.WcWidth)
		}
		text = text[len(cluster):]
		if width == 0 || x+width > c.W {
			continue
		}
		c.put(x, y, Cell{Text: cluster, Style: style})
		for extra := 1; extra < width; extra++ {
			c.put(x+extra, y, Cell{Style: style})
		}
		x += width
	}
	return x
}

// patch draws one line that has Indic letters.
func (c *Canvas) patch(x, y, rows int, spans []Span) int {
	var text strings.Builder
	for i := range spans {
		spans[i].Style = spans[i].Style.Over(c.base)
		text.WriteString(spans[i].Text)
	}
	width := c.patchWidth(text.String(), rows)
	if y >= 0 && y+rows <= c.H {
		c.cover(x, y, width, rows, &Patch{Spans: spans, Typeset: c.Reading == Typeset})
	}
	return x + width
}

func (c *Canvas) patchWidth(text string, rows int) int {
	if text == "" {
		return 0
	}
	if c.Reading == Typeset {
		return int(math.Ceil(c.Advance(text, rows)))
	}
	return max(ansi.StringWidthWc(text), 1)
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}
