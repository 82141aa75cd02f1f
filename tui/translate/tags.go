package translate

import (
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// tagReader is the model in focus if it reads object tags, else the first that does, or nil.
func (m *Model) tagReader() *translator {
	listed := append([]*translator{m.focus()}, m.translators...)
	if i := slices.IndexFunc(listed, func(t *translator) bool { return t.Status.ReadsTags }); i >= 0 {
		return listed[i]
	}
	return nil
}

// editingTags reports whether typing goes to the tags, and not to the sentence.
func (m *Model) editingTags() bool { return m.mode == typing && m.onTags && m.tagReader() != nil }

func (m *Model) typeSentence() { m.mode, m.onTags = typing, false }

func (m *Model) typeTags() { m.mode, m.onTags = typing, true }

// setTags keeps them in one spelling, so that typing a comma or a space asks nothing.
func (m *Model) setTags(text string) {
	if tags := strings.Join(corpus.SplitTags(text), ","); tags != m.tags {
		m.tags = tags
		m.releaseAll()
	}
}

// setTagsApart puts separators among a source's wordSpans, of which the last are the tags that the model read.
func setTagsApart(theme *themes.Theme, spans []screen.Span, tags string) []screen.Span {
	gap := len(spans) - 2
	for i, tag := range slices.Backward(corpus.FirstTags(corpus.SplitTags(tags))) {
		if gap < 0 || spans[gap+1].Text != tag {
			break
		}
		if spans[gap] = (screen.Span{Text: ", ", Style: theme.Muted}); i == 0 {
			spans[gap].Text = " " + corpus.TagSeparator + " "
		}
		gap -= 2
	}
	return spans
}

// drawTags draws their input on the canvas's first row.
func (m *Model) drawTags(c *screen.Canvas) {
	box := c.Row(0).Fill(c.Theme.Bar)
	box.OnClick(func(int, int) { m.typeTags() })
	label := c.Theme.Muted
	if m.editingTags() {
		label = c.Theme.Accent
	}
	x := box.Text(indent, 0, label, "tags  ")
	m.tagInput.Draw(box.Sub(x, 0, c.W-x, 1), m.editingTags())
}
