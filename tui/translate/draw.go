package translate

import (
	"fmt"
	"strings"

	"anuvad/experiments/indic"
	"anuvad/experiments/messages"
	"anuvad/themes"
	"anuvad/tui/screen"
)

const (
	// roomy is the height from which there are blank rows between the parts.
	roomy = 30
	// indent is where sentences start.
	indent = 2
	// mostInSight is how many answers show at once. Twice this must not exceed the models that the engine keeps.
	mostInSight = 4
	// slowTicks is how long the engine may take before the screen says so.
	slowTicks = 2
)

// Draw draws the input, an answer from each model, and the details of the one in focus.
func (m *Model) Draw(c *screen.Canvas) {
	if len(m.translators) == 0 && len(m.lineup.Members)+len(m.host.Runs) > 0 {
		why := "A captioner reads photos, not sentences: press 6 to try one on Regions."
		if len(m.lineup.Members) == 0 && m.host.Runs[0].Status.WritesTags {
			why = m.host.Runs[0].Name + " writes object tags, not translations."
		}
		c.Notice("No run here translates", why, "Choose or start a run that translates on the Runs screen.")
		return
	}
	if m.lineup.DrawEmpty(c, "A run translates here as soon as it has a checkpoint, even while it trains.") {
		return
	}
	space := 0
	if c.H >= roomy {
		space = 1
	}
	c = c.Sub(1, space, c.W-2, c.H)
	c = c.Below(m.drawQuestion(c) + space)
	c = c.Below(m.drawAnswers(c, space))
	m.drawDetails(c, space)
}

func (m *Model) slow() bool { return m.busy && m.waited >= slowTicks }

// drawQuestion returns the rows it took.
func (m *Model) drawQuestion(c *screen.Canvas) int {
	direction := m.chosenDirection()
	from, _, _ := strings.Cut(direction, "-")
	x := c.Text(0, 0, c.Theme.Heading, spelledOut(direction))
	c.Sub(0, 0, x, 1).OnClick(func(int, int) { m.pickDirection() })
	if m.beam > 0 {
		x = c.Text(x, 0, c.Theme.Muted, fmt.Sprintf("  beam %d", m.beam))
	}
	side := c.Sub(x+2, 0, c.W, 1)
	switch {
	case m.slow():
		side.Right(0, c.Theme.Warning, fmt.Sprintf("waiting for the engine, %ds", m.waited))
	case indic.WrongScript(m.text, from):
		side.Right(0, c.Theme.Warning, "this is not in the script of "+indic.Name(from))
	}

	box := c.Row(1).Fill(c.Theme.Bar)
	box.OnClick(func(int, int) { m.typeSentence() })
	box.Set(0, 0, c.Theme.Accent, '›')
	m.input.Placeholder = "type or paste " + indic.Name(from)
	m.input.Draw(box.Sub(indent, 0, c.W, 1), m.mode == typing && !m.editingTags())
	y := 2
	if m.tagReader() != nil {
		m.drawTags(c.Below(y))
		y++
	}
	source := screen.Sentence{Spans: m.source(c.Theme), LabelWidth: indent, MaxLines: 3, Selected: true}
	if m.mode == typing && m.input.Text() != "" && c.SentenceHeight(source) == 1 {
		return y + 1 // the input says it all
	}
	return y + c.Sentence(y, source)
}

// source is the sentence that was answered, lit by the attention of the word in focus.
func (m *Model) source(theme *themes.Theme) []screen.Span {
	shown := m.focus().shown()
	if m.mode == typing || len(shown.Words) == 0 {
		return screen.Plain(theme.Muted, m.text)
	}
	spans := wordSpans(shown.SourceWords, func(i int) themes.Style { return theme.Heat(weight(shown.Words[m.wordInFocus()], i)) })
	return setTagsApart(theme, spans, shown.tags)
}

func weight(word messages.Word, source int) float64 {
	if source >= len(word.Attention) {
		return 0
	}
	return word.Attention[source]
}

// wordSpans puts word i in span 2i, with the spaces between.
func wordSpans(words []messages.Word, style func(i int) themes.Style) []screen.Span {
	var spans []screen.Span
	for i, word := range words {
		if i > 0 {
			spans = append(spans, screen.Span{Text: " "})
		}
		spans = append(spans, screen.Span{Text: word.Text, Style: style(i)})
	}
	return spans
}
