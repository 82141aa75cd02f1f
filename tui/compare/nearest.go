package compare

import (
	"fmt"
	"slices"

	"anuvad/experiments/analysis"
	"anuvad/tui/passage"
	"anuvad/tui/screen"
)

const nearestPairs = 20

// nearest is one sentence above the training pairs that are most like it.
type nearest struct {
	list     screen.List
	sentence int
	loading  bool
	pairs    []analysis.Neighbour
	failure  error
}

// openNearest shows the sentence under the list's cursor.
func (m *Model) openNearest() {
	n, comparison := &m.nearest, m.comparison
	i, ok := m.sentences.current()
	if !ok {
		m.view = sentencesView
		return
	}
	if m.view == nearestView && n.sentence == i {
		return
	}
	m.view, n.list.Cursor = nearestView, 0
	*n = nearest{list: n.list, sentence: i, loading: true}
	screen.Load(m.host, func() ([]analysis.Neighbour, error) { return comparison.Nearest(i, nearestPairs) }, func(pairs []analysis.Neighbour, err error) {
		if comparison == m.comparison && n.sentence == i {
			n.loading, n.pairs, n.failure = false, pairs, err
			n.list.SetLength(len(pairs))
		}
	})
}

func (m *Model) nearestKeys() []screen.Key {
	step := func(rows int) func() {
		return func() {
			m.sentences.list.Move(rows)
			m.openNearest()
		}
	}
	keys := []screen.Key{
		screen.Hint("sentences", func() { m.view = sentencesView }, "esc", "left", "h", "enter"),
		screen.Hint("next sentence", step(1), "n"),
		screen.Hint("previous", step(-1), "N"),
	}
	if m.comparison.Scored() {
		keys = append(keys, screen.Hint("summaries", m.openSummaries, "s"))
	}
	return slices.Concat(keys, m.markKeys(), m.inputKeys(), m.nearest.list.Keys())
}

func (m *Model) drawNearest(c *screen.Canvas) {
	n, theme := &m.nearest, c.Theme
	c.Rule(0, fmt.Sprintf("Sentence %d of %d", m.sentences.list.Cursor+1, len(m.sentences.selection.Sentences)))
	room := c.Sub(0, 1, c.W, (c.H-2)*3/5)
	top := m.stackOf(c, n.sentence)
	top.Focus(top.beside(room), room.H, room.H/2)
	c = c.Below(1 + min(top.draw(room, false), room.H))

	const title = "Nearest training pairs"
	c.Rule(0, title)
	switch below := c.Below(1); {
	case n.loading:
		below.Text(barWidth, 0, theme.Muted, "Searching…")
	case n.failure != nil:
		below.Notice("No training pairs", n.failure.Error(), "Press a to name the training data here.")
	case len(n.pairs) == 0:
		below.Notice("No training pair is like this sentence", "None shares a telling word with it.")
	default:
		drawKey(c, len(title),
			screen.Span{Text: "shared", Style: theme.Accent},
			screen.Span{Text: "has the wrong word", Style: theme.Extra},
			screen.Span{Text: "has the missed word", Style: theme.Unique})
		drawStacks(below, &n.list, len(n.pairs), func(k int) stack { return pairStack(c, n.pairs[k]) })
	}
}

func pairStack(c *screen.Canvas, pair analysis.Neighbour) (s stack) {
	theme := c.Theme
	s.add(screen.Span{Text: analysis.FormatPercent(pair.Similarity) + "%"}, screen.Plain(theme.Muted, "from"), screen.Plain(theme.Muted, pair.Origin()))
	if pair.Source.Pieces != nil {
		s.add(screen.Span{}, screen.Plain(theme.Muted, "source"), passage.Spans(theme, pair.Source, theme.Accent))
	}
	s.add(screen.Span{}, screen.Plain(theme.Muted, "target"), passage.Spans(theme, pair.Target, theme.Accent))
	return s
}
