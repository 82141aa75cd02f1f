package translate

import (
	"slices"
	"strings"

	"anuvad/experiments/corpus"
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
