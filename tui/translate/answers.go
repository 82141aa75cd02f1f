package translate

import (
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/chart"
	"anuvad/tui/screen"
)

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
