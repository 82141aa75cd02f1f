package compare

import (
	"fmt"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/themes"
	"anuvad/tui/passage"
	"anuvad/tui/screen"
)

// A stack is a passage in a list, with its picture on the left if it has one.
type stack struct {
	passage.Passage
	picture  func(*screen.Canvas)
	indented bool // it leaves room for a picture, as others in its list have one
}

// The widths of a stack's left side: the cursor's bar, a figure for the whole stack, and each text's own label.
const (
	barWidth    = 1
	figureWidth = 8
	labelWidth  = 8
)

func (s *stack) add(figure screen.Span, label []screen.Span, text []screen.Span) {
	figure.Text = fmt.Sprintf("%-*s", figureWidth, figure.Text)
	s.Passage = append(s.Passage, screen.Sentence{Label: append([]screen.Span{figure}, label...), LabelWidth: figureWidth + labelWidth, Spans: text})
}

// sentenceStack lays out a sentence: the line and the gain on the far left, then remarks and marks beneath.
func sentenceStack(c *screen.Canvas, sentence analysis.Sentence, marks []analysis.Mark) (s stack) {
	theme := c.Theme
	figures := []screen.Span{{Text: fmt.Sprint("#", sentence.Line), Style: theme.Muted}}
	if gain := sentence.Gain; gain != nil {
		figures = append(figures, screen.Span{Text: analysis.FormatGain(*gain), Style: gainStyle(theme, *gain)})
	}
	add := func(label []screen.Span, text []screen.Span) {
		var figure screen.Span
		if len(s.Passage) < len(figures) {
			figure = figures[len(s.Passage)]
		}
		s.add(figure, label, text)
	}
	if sentence.Source.Pieces != nil {
		add(screen.Plain(theme.Muted, "source"), passage.Spans(theme, sentence.Source, theme.Match))
	}
	if sentence.ObjectTags != nil {
		add(screen.Plain(theme.Muted, "tags"), screen.Plain(theme.Muted, analysis.FormatTags(sentence.ObjectTags)))
	}
	for _, reference := range sentence.References {
		add(screen.Plain(theme.Muted, "ref"), passage.Spans(theme, reference, theme.Match))
	}
	for k, output := range sentence.Outputs {
		label := []screen.Span{letter(c, k)}
		if output.ChrF != nil {
			label = append(label, screen.Span{Text: " " + analysis.FormatPercent(*output.ChrF)})
		}
		add(label, passage.Spans(theme, output.Text, theme.Match))
	}
	if remarks := sentence.Remarks(); len(remarks) > 0 {
		add(nil, screen.Plain(theme.Muted, strings.Join(remarks, " · ")))
	}
	for _, mark := range marks {
		add(screen.Plain(theme.Accent, "mark"), screen.Plain(theme.Accent, mark.Label()))
	}
	return s
}

func gainStyle(theme *themes.Theme, gain float64) themes.Style {
	switch {
	case gain < 0:
		return theme.Bad
	case gain > 0:
		return theme.Good
	}
	return theme.Muted
}

// pictureSize is the room for a stack's picture, in cells.
func pictureSize(c *screen.Canvas) (w, h int) {
	if c.W < 100 {
		return 10, 3
	}
	return 13, 4
}

// beside is the part of a canvas that the texts have.
func (s stack) beside(c *screen.Canvas) *screen.Canvas {
	left := barWidth
	if s.indented {
		w, _ := pictureSize(c)
		left += w + 1
	}
	return c.Sub(left, 0, c.W-left, c.H)
}

func (s stack) height(c *screen.Canvas) int {
	rows := s.Height(s.beside(c))
	if _, h := pictureSize(c); s.picture != nil {
		return max(rows, h)
	}
	return rows
}

// draw marks the cursor with a bar, since a fill would send the stack's pictures again at every move.
func (s stack) draw(c *screen.Canvas, cursor bool) int {
	rows := s.Draw(s.beside(c))
	if w, h := pictureSize(c); s.picture != nil {
		s.picture(c.Sub(barWidth, 0, w, h))
		rows = max(rows, h)
	}
	for y := 0; cursor && y < rows; y++ {
		c.Set(0, y, c.Theme.Accent, '▌')
	}
	return rows
}

// drawStacks draws a list of stacks with a blank row after each. Each is laid out once, however often the list asks.
func drawStacks(c *screen.Canvas, list *screen.List, length int, build func(i int) stack) {
	const glanceLines = 3
	type laidOut struct {
		stack
		rows int
	}
	done := map[int]laidOut{}
	get := func(i int) laidOut {
		if _, ok := done[i]; !ok {
			s := build(i)
			if s.Cut(glanceLines); i == list.Cursor {
				s.Focus(s.beside(c), c.H, c.H/2)
			}
			done[i] = laidOut{s, s.height(c) + 1}
		}
		return done[i]
	}
	list.DrawTall(c, length, func(i int) int { return get(i).rows }, func(item *screen.Canvas, i int) { get(i).draw(item, i == list.Cursor) })
}

// drawKey explains colours at the right end of a rule, and reports whether there was room after a title of that width.
func drawKey(rule *screen.Canvas, titleWidth int, key ...screen.Span) bool {
	width := 0
	for i := range key {
		width += rule.Width(key[i].Text) + 2
	}
	x := rule.W - width - 1
	if x < titleWidth+3 {
		return false
	}
	for _, span := range key {
		x = rule.Spans(x, 0, screen.Span{Text: " "}, span, screen.Span{Text: " "})
	}
	return true
}
