package translate

import (
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/indic"
	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/chart"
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

// drawAnswers returns the rows it took. It leaves some for the details, and scrolls if that is too few.
func (m *Model) drawAnswers(c *screen.Canvas, space int) int {
	var notices []string
	for _, t := range m.translators {
		if notice := t.Status.Notice; notice != "" && !slices.Contains(notices, notice) {
			notices = append(notices, notice)
		}
	}
	allLarge := len(m.translators) <= 3
	height := func(i int) int {
		rows := 1 + space
		for _, sentence := range m.answerRows(c, i, allLarge) {
			rows += c.SentenceHeight(sentence)
		}
		return rows
	}
	room, wanted := c.H*3/5, 0
	for i := 0; allLarge && i < len(m.translators); i++ {
		wanted += height(i)
	}
	allLarge = allLarge && wanted <= room // seeing every answer comes before their size
	y := 0
	for i := range min(len(m.translators), mostInSight) {
		if i == 0 || y+height(i) <= room {
			y += height(i)
		}
	}
	y = max(y, height(m.answers.Cursor))
	m.answers.DrawTall(c.Sub(0, 0, c.W, y), len(m.translators), height, func(item *screen.Canvas, i int) {
		m.drawName(item, i)
		row := 1
		for _, sentence := range m.answerRows(item, i, allLarge) {
			row += item.Sentence(row, sentence)
		}
	})
	if silent := len(m.lineup.Members) - len(m.translators); silent > 0 {
		y += c.Paragraph(y, c.Theme.Muted, fmt.Sprintf("Left out, having no checkpoint for %s: %d of %d runs.", m.chosenDirection(), silent, len(m.lineup.Members))) + space
	}
	for _, notice := range notices {
		y += c.Sentence(y, screen.Sentence{Spans: screen.Plain(c.Theme.Warning, notice), MaxLines: 2}) + space
	}
	return y
}

func (m *Model) drawName(c *screen.Canvas, i int) {
	t := m.translators[i]
	style := t.Style(c.Theme)
	style.Bold = i == m.answers.Cursor
	if len(m.translators) > 1 && i == m.answers.Cursor {
		place := fmt.Sprintf(" %d of %d", i+1, len(m.translators))
		c.Right(0, c.Theme.Accent, place)
		c = c.Sub(0, 0, c.W-len(place), 1)
	}
	x := c.Text(0, 0, style, string(t.Symbol())+" "+t.Name)
	var facts []string
	if direction, ok := t.directionFor(m.chosenDirection()); ok {
		facts = append(facts, direction.String())
		if bleu, ok := t.Status.DevBLEU(direction); ok {
			facts = append(facts, "epoch "+chart.Short(t.Status.Best.Epoch), fmt.Sprintf("dev BLEU %.1f", bleu))
		}
	}
	if !t.Status.ReadsTags && m.tagReader() != nil {
		facts = append(facts, "reads no tags")
	}
	if t.Status.State == run.Running {
		facts = append(facts, "still training")
	}
	c.Text(x+2, 0, c.Theme.Muted, strings.Join(facts, " · "))
}

// answerRows is translator i's answer, or why it has none.
func (m *Model) answerRows(c *screen.Canvas, i int, large bool) []screen.Sentence {
	t, theme := m.translators[i], c.Theme
	say := func(style themes.Style, text string) screen.Sentence {
		return screen.Sentence{Spans: screen.Plain(style, text), LabelWidth: indent, MaxLines: 4}
	}
	shown := t.shown()
	if why := m.whySilent(t); why != "" {
		return []screen.Sentence{say(theme.Muted, why)}
	}
	switch {
	case shown.err != nil:
		return []screen.Sentence{say(theme.Bad, shown.err.Error()), say(theme.Muted, "Enter asks again.")}
	case m.text == "" || shown.text == "":
		return []screen.Sentence{say(theme.Muted, "…")}
	case len(shown.Words) == 0:
		return []screen.Sentence{say(theme.Muted, "(the model wrote nothing)")}
	}
	inFocus := i == m.answers.Cursor
	rows := []screen.Sentence{{
		LabelWidth: indent, MaxLines: 3, Selected: inFocus, Large: inFocus || large,
		OnClick: func(span int) { m.browse(i, span/2) },
		Spans: wordSpans(shown.Words, func(word int) themes.Style {
			switch {
			case m.slow() && (shown.text != m.text || t.Status.ReadsTags && shown.tags != m.tags):
				return theme.Muted
			case inFocus && m.mode != typing && word == m.wordInFocus():
				return theme.Cursor
			case word < shown.forcedWords():
				return theme.Accent
			}
			return theme.Confidence(shown.Words[word].Confidence)
		}),
	}}
	if shown.Unfinished {
		rows = append(rows, say(theme.Warning, "Cut at the length limit: the model had not ended it."))
	}
	if shown.prefix != "" {
		rows = append(rows, screen.Sentence{
			Label: screen.Plain(theme.Muted, "  unforced"), Spans: screen.Plain(theme.Muted, t.answers[free].Text), MaxLines: 1,
		})
	}
	return rows
}

// whySilent is why a run cannot be asked, or "".
func (m *Model) whySilent(t *translator) string {
	_, known := t.directionFor(m.chosenDirection())
	switch status := t.Status; {
	case status.State == "":
		return "…"
	case status.WritesTags:
		return "It writes object tags, not translations, so it cannot answer here."
	case !t.HasModel && status.State.Active():
		return "No checkpoint yet. It will answer after its first validation."
	case !t.HasModel:
		return strings.TrimSuffix(fmt.Sprintf("No checkpoint; the run is %s: %s", status.State, status.Reason), ": ")
	case !known:
		return fmt.Sprintf("It did not learn %s; it learnt %s.", m.chosenDirection(), strings.Join(status.Directions, ", "))
	}
	return ""
}
