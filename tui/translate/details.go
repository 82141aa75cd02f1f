package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/messages"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// panel is one of the details below the answers.
type panel struct {
	title  string
	height int // that it would like
	draw   func(c *screen.Canvas)
}

const (
	alternativesWidth = 28
	historyRows       = 6
	// leastRows is the room, title included, in which a panel is worth drawing.
	leastRows = 3
)

// drawDetails stacks as many panels as fit, and puts the alternatives beside them while a word is in focus.
func (m *Model) drawDetails(c *screen.Canvas, space int) {
	panels := m.panels(c)
	if m.mode != typing && m.explained() {
		width := min(max(alternativesWidth, c.W/4), c.W/2)
		m.drawAlternatives(c.Sub(c.W-width, 0, width, c.H))
		c = c.Sub(0, 0, c.W-width-2, c.H)
	}
	for i, y := 0, 0; i < len(panels) && c.H-y >= leastRows; i++ {
		p := panels[(m.panel+i)%len(panels)]
		c.Rule(y, p.title)
		p.draw(c.Sub(indent, y+1, c.W, p.height))
		y += 1 + p.height + space
	}
}

// explained reports whether the focus has an answer with words to look into.
func (m *Model) explained() bool {
	return m.text != "" && m.whySilent(m.focus()) == "" && len(m.focus().shown().Words) > 0
}

func (m *Model) panels(c *screen.Canvas) []panel {
	var panels []panel
	if m.explained() {
		shown := m.focus().shown()
		source, output := subwords(c.Theme, "source", shown.SourceWords), subwords(c.Theme, "output", shown.Words)
		inner := c.Sub(0, 0, c.W*2/3, c.H) // what is left beside the alternatives, at the least
		panels = append(panels,
			panel{"Confidence and attention", len(shown.Words) + 1, m.drawAttention},
			panel{"Subwords", inner.SentenceHeight(source) + inner.SentenceHeight(output), func(c *screen.Canvas) {
				c.Sentence(c.Sentence(0, source), output)
			}},
			panel{"N-best, as the search ranks them", max(len(shown.NBest), nBestBeam), m.drawNBest},
		)
	}
	if sentences := m.recallable(); len(sentences) > 0 {
		title := "History"
		if len(sentences) > len(m.history.entries) {
			title = "History, then dev sentences to try"
		}
		if len(m.history.entries) == 0 {
			title = "Dev sentences to try"
		}
		panels = append(panels, panel{title, min(len(sentences), historyRows), func(c *screen.Canvas) { m.drawHistory(c, sentences) }})
	}
	return panels
}

func (m *Model) drawHistory(c *screen.Canvas, sentences []entry) {
	first := max(m.history.depth-c.H, 0)
	for y, sentence := range sentences[first:min(first+c.H, len(sentences))] {
		style := c.Theme.Muted
		if sentence.text == m.text {
			style = c.Theme.Text
		}
		c.Sentence(y, screen.Sentence{Spans: screen.Plain(style, sentence.text), MaxLines: 1})
		c.Row(y).OnClick(func(int, int) { m.recall(sentence) })
	}
}

// subwords shows where the vocabulary cuts words, and the start of a word (▁) only where it is a piece by itself.
// A cut may fall inside a conjunct, which then shows in parts.
func subwords(theme *themes.Theme, label string, words []messages.Word) screen.Sentence {
	var spans []screen.Span
	for _, word := range words {
		for i, piece := range word.Pieces {
			if i > 0 {
				spans = append(spans, screen.Span{Text: "|", Style: theme.Accent})
			}
			spans = append(spans, screen.Span{Text: cmp.Or(strings.TrimPrefix(piece, "▁"), "▁")})
		}
		spans = append(spans, screen.Span{Text: "  "})
	}
	return screen.Sentence{Label: screen.Plain(theme.Muted, label), LabelWidth: len("output  "), Spans: spans, MaxLines: 4}
}

// drawNBest shows the answer's own beam, or a wider search if that was greedy. Words that the answer lacks stand out.
func (m *Model) drawNBest(c *screen.Canvas) {
	shown := m.focus().shown()
	candidates := shown.NBest
	if len(candidates) < 2 {
		wider, ok := m.current(m.focus(), nBest)
		if !drawPending(c, wider, ok) {
			return
		}
		candidates = wider.NBest
	}
	answered := strings.Fields(shown.Text)
	for y, candidate := range candidates {
		var spans []screen.Span
		for word := range strings.FieldsSeq(candidate.Text) {
			span := screen.Span{Text: word + " "}
			if !slices.Contains(answered, word) {
				span.Style = c.Theme.Unique
			}
			spans = append(spans, span)
		}
		drawCandidate(c.Row(y), candidate.Probability, spans)
	}
}

func (m *Model) drawAlternatives(c *screen.Canvas) {
	c.Rule(0, fmt.Sprintf("Instead of word %d", m.wordInFocus()+1))
	c = c.Below(1)
	a, ok := m.current(m.focus(), alternatives)
	if !drawPending(c, a, ok) {
		return
	}
	present := m.focus().shown().Words[m.wordInFocus()].Text
	m.alternatives.Quiet = m.mode != choosing
	m.alternatives.OnMove = func() { m.mode = choosing }
	m.alternatives.Draw(c, len(a.Alternatives), func(row *screen.Canvas, i int) {
		candidate, style := a.Alternatives[i], themes.Style{}
		if candidate.Text == present {
			style = c.Theme.Accent
		}
		drawCandidate(row, candidate.Probability, screen.Plain(style, candidate.Text))
	})
}

// drawPending says that an answer is late or has failed, and reports whether it is there to draw instead.
func drawPending(c *screen.Canvas, a *answer, current bool) bool {
	switch {
	case !current:
		c.Text(0, 0, c.Theme.Muted, "…")
	case a.err != nil:
		c.Paragraph(0, c.Theme.Bad, a.err.Error())
	}
	return current && a.err == nil
}

const percentWidth = len("1e-10")

func drawCandidate(row *screen.Canvas, probability float64, spans []screen.Span) {
	row.Sub(0, 0, percentWidth, 1).Right(0, row.Theme.Muted, percent(probability))
	row.Sentence(0, screen.Sentence{LabelWidth: percentWidth + 2, Spans: spans, MaxLines: 1})
}

// percent gives a power of ten below 0.1%, where most whole sentences lie.
func percent(probability float64) string {
	switch {
	case probability <= 0:
		return "0%"
	case probability < 0.001:
		return strings.Replace(fmt.Sprintf("%.0e", probability), "e-0", "e-", 1)
	case probability < 0.0995:
		return fmt.Sprintf("%.1f%%", 100*probability)
	}
	return fmt.Sprintf("%.0f%%", 100*probability)
}
