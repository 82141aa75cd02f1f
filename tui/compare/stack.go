package compare

import (
	"fmt"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// A stack is texts one above the other, with all figures on their left: nothing may stand to the right of Indic text.
type stack []screen.Sentence

// The widths of a stack's left side: the cursor's bar, a figure for the whole stack, and each text's own label.
const (
	barWidth    = 1
	figureWidth = 8
	labelWidth  = 8
)

func (s *stack) add(figure screen.Span, label []screen.Span, text []screen.Span) {
	figure.Text = fmt.Sprintf("%-*s", figureWidth, figure.Text)
	*s = append(*s, screen.Sentence{Label: append([]screen.Span{figure}, label...), LabelWidth: figureWidth + labelWidth, Spans: text})
}

// sentenceStack lays out a sentence: the line and the gain on the far left, then tags and marks beneath.
func sentenceStack(c *screen.Canvas, sentence analysis.Sentence, marks []analysis.Mark) (s stack) {
	theme := c.Theme
	figures := []screen.Span{{Text: fmt.Sprint("#", sentence.Line), Style: theme.Muted}}
	if gain := sentence.Gain; gain != nil {
		figures = append(figures, screen.Span{Text: analysis.FormatGain(*gain), Style: gainStyle(theme, *gain)})
	}
	add := func(label []screen.Span, text []screen.Span) {
		var figure screen.Span
		if len(s) < len(figures) {
			figure = figures[len(s)]
		}
		s.add(figure, label, text)
	}
	if sentence.Source.Pieces != nil {
		add(screen.Plain(theme.Muted, "source"), spans(theme, sentence.Source, theme.Match))
	}
	for _, reference := range sentence.References {
		add(screen.Plain(theme.Muted, "ref"), spans(theme, reference, theme.Match))
	}
	for k, output := range sentence.Outputs {
		label := []screen.Span{letter(c, k)}
		if output.ChrF != nil {
			label = append(label, screen.Span{Text: " " + analysis.FormatPercent(*output.ChrF)})
		}
		add(label, spans(theme, output.Text, theme.Match))
	}
	if tags := sentence.Tags(); len(tags) > 0 {
		add(nil, screen.Plain(theme.Muted, strings.Join(tags, " · ")))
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

func spans(theme *themes.Theme, text analysis.Text, found themes.Style) []screen.Span {
	if strings.TrimSpace(text.Text) == "" {
		return screen.Plain(theme.Muted, "(empty)")
	}
	spans := make([]screen.Span, len(text.Pieces))
	for i, piece := range text.Pieces {
		spans[i] = screen.Span{Text: piece.Text, Style: kindStyle(theme, piece.Kind)}
		if piece.Found {
			spans[i].Style = found.Over(spans[i].Style)
		}
	}
	return spans
}

func kindStyle(theme *themes.Theme, kind analysis.Kind) themes.Style {
	switch kind {
	case analysis.Missing:
		return theme.Missing
	case analysis.Extra:
		return theme.Extra
	case analysis.Unique:
		return theme.Unique
	}
	return themes.Style{}
}

// cut shows no more than that many lines of each text.
func (s stack) cut(lines int) stack {
	for i := range s {
		s[i].MaxLines, s[i].Selected, s[i].Large = lines, false, false
	}
	return s
}

// focus shows the stack as fully as rows allow: large if it takes no more than half of them, then romanised too,
// then whole, then cut.
func (s stack) focus(c *screen.Canvas, rows int) stack {
	s.cut(max(rows, 1))
	for _, try := range []struct {
		large bool
		rows  int
	}{{true, rows / 2}, {false, rows}} {
		for i := range s {
			s[i].Selected, s[i].Large = true, try.large
		}
		if s.height(c) <= try.rows {
			return s
		}
	}
	if s.cut(max(rows, 1)).height(c) <= rows {
		return s
	}
	return s.cut(max(rows/len(s), 1))
}

func (s stack) height(c *screen.Canvas) (rows int) {
	inside := c.Sub(barWidth, 0, c.W-barWidth, c.H)
	for _, sentence := range s {
		rows += inside.SentenceHeight(sentence)
	}
	return rows
}

// draw marks the cursor with a bar, since a fill would send the stack's pictures again at every move.
func (s stack) draw(c *screen.Canvas, cursor bool) (rows int) {
	inside := c.Sub(barWidth, 0, c.W-barWidth, c.H)
	for _, sentence := range s {
		if rows < c.H {
			rows += inside.Sentence(rows, sentence)
		}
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
			s := build(i).cut(glanceLines)
			if i == list.Cursor {
				s.focus(c, c.H)
			}
			done[i] = laidOut{s, s.height(c) + 1}
		}
		return done[i]
	}
	list.DrawTall(c, length, func(i int) int { return get(i).rows }, func(item *screen.Canvas, i int) { get(i).draw(item, i == list.Cursor) })
}

// drawKey explains colours at the right end of a rule, if there is room after a title of that width.
func drawKey(rule *screen.Canvas, titleWidth int, key ...screen.Span) {
	width := 0
	for i := range key {
		width += rule.Width(key[i].Text) + 2
	}
	x := rule.W - width - 1
	if x < titleWidth+6 {
		return
	}
	for _, span := range key {
		x = rule.Spans(x, 0, screen.Span{Text: " "}, span, screen.Span{Text: " "})
	}
}
