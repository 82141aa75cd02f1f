package compare

import (
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/tui/passage"
	"anuvad/tui/screen"
)

// sentences is the list that the screen opens on.
type sentences struct {
	list      screen.List
	query     analysis.Query      // as last asked for
	selection *analysis.Selection // as last answered
	photos    bool                // some of its sentences have one
	selecting bool
	again     bool // the query has changed since the selection that is under way began

	// beforeRow is the query that a summary row replaced, while its sentences show.
	beforeRow *analysis.Query
}

func (s *sentences) reset() { *s = sentences{list: s.list} }

// current is the place in the corpus of the sentence under the cursor.
func (s *sentences) current() (int, bool) {
	if s.list.Cursor >= len(s.selection.Sentences) {
		return 0, false
	}
	return s.selection.Sentences[s.list.Cursor], true
}

// show moves the cursor to the top, or with stay keeps it on its sentence or else near its row.
func (s *sentences) show(selection *analysis.Selection, stay bool) {
	if !stay {
		s.list.Cursor = 0
	} else if i, ok := s.current(); ok {
		if at := slices.Index(selection.Sentences, i); at >= 0 {
			s.list.Cursor = at
		}
	}
	s.selection = selection
	s.photos = slices.ContainsFunc(selection.Sentences, func(i int) bool { return selection.Region(i).Path != "" })
	s.list.SetLength(len(selection.Sentences))
}

// ask changes the query. One selection is under way at a time, so typing a search never piles them up.
func (m *Model) ask(change func(*analysis.Query)) { m.reselect(change, false) }

func (m *Model) reselect(change func(*analysis.Query), stay bool) {
	s, comparison := &m.sentences, m.comparison
	if comparison == nil {
		return
	}
	s.query.Filters = slices.Clone(s.query.Filters)
	change(&s.query)
	if s.again = s.selecting; s.selecting {
		return
	}
	s.selecting = true
	query := s.query
	screen.Load(m.host, func() (*analysis.Selection, error) { return comparison.Select(query) }, func(selection *analysis.Selection, err error) {
		if comparison != m.comparison {
			return
		}
		s.selecting = false
		if err != nil {
			m.host.Fail(err)
			marks := s.query.Marks
			s.query, s.query.Marks = s.selection.Query, marks
			return
		}
		s.show(selection, stay)
		if m.view == nearestView {
			m.openNearest()
		}
		if s.again {
			m.ask(func(*analysis.Query) {})
		}
	})
}

func (m *Model) sentenceKeys() []screen.Key {
	s := &m.sentences
	var keys []screen.Key
	if s.beforeRow != nil {
		keys = append(keys, screen.Hint("summary", m.closeRow, "esc"))
	} else if len(s.query.Filters) > 0 || s.query.Search != "" {
		keys = append(keys, screen.Hint("clear", func() { m.ask(func(q *analysis.Query) { q.Filters, q.Search = nil, "" }) }, "esc"))
	}
	keys = append(keys, screen.Hint("training pairs", m.openNearest, "enter", "right", "l"))
	if m.comparison.Scored() {
		keys = append(keys, screen.Hint("summaries", m.openSummaries, "s"))
	}
	if len(m.comparison.Controlled()) > 0 {
		keys = append(keys, screen.Hint("controls", m.toggleControls, "t"))
	}
	keys = append(keys,
		screen.Hint("search", m.search, "/"),
		screen.Hint("filter", m.pickFilter, "f"),
		screen.Hint("sort", m.pickOrder, "o"))
	if m.comparison.HasRegions() {
		keys = append(keys, screen.Bind("see its photo in Regions", m.openRegion, "v"))
	}
	return slices.Concat(keys, m.markKeys(), m.pairKeys(), m.inputKeys(), s.list.Keys())
}

func (m *Model) search() {
	m.host.Search(m.sentences.query.Search, func(text string) { m.ask(func(q *analysis.Query) { q.Search = text }) })
}

func (m *Model) pickOrder() {
	passage.PickOrder(m.host, m.sentences.selection, func(name string) { m.ask(func(q *analysis.Query) { q.Sort = name }) })
}

// pickFilter turns one filter on or off, leaving the others.
func (m *Model) pickFilter() {
	named := func(filter analysis.Filter) func(string) bool {
		return func(text string) bool { return analysis.FilterName(text) == filter.Name }
	}
	var choices []string
	for _, filter := range analysis.Filters {
		box := "[ ]"
		if slices.ContainsFunc(m.sentences.query.Filters, named(filter)) {
			box = "[x]"
		}
		choices = append(choices, fmt.Sprintf("%s %-12s%s", box, filter.Name, filter.Help))
	}
	add := func(text string) { m.ask(func(q *analysis.Query) { q.Filters = append(q.Filters, text) }) }
	m.host.Pick("Filter", choices, 0, func(choice int) {
		switch filter := analysis.Filters[choice]; {
		case slices.ContainsFunc(m.sentences.query.Filters, named(filter)):
			m.ask(func(q *analysis.Query) { q.Filters = slices.DeleteFunc(q.Filters, named(filter)) })
		case filter.Value == "":
			add(filter.Name)
		default:
			m.host.Ask(fmt.Sprintf("%s (%s)", filter.Name, filter.Value), "", func(value string) { add(filter.Name + "=" + value) })
		}
	})
}

func (m *Model) pairKeys() []screen.Key {
	set := func(pair analysis.Pair) {
		m.ask(func(q *analysis.Query) { q.Pair = pair })
		if m.view == summariesView {
			m.openSummaries()
		}
	}
	pair, systems := m.sentences.query.Pair, len(m.comparison.Systems)
	var keys []screen.Key
	if systems > 1 {
		keys = append(keys, screen.Hint("swap", func() { set(analysis.Pair{Baseline: pair.System, System: pair.Baseline}) }, "x"))
	}
	if systems > 2 {
		keys = append(keys, screen.Bind("choose the two systems", func() {
			m.host.Pick("Baseline", m.comparison.Labels(), pair.Baseline, func(baseline int) {
				m.host.Pick("Against it", slices.Delete(m.comparison.Labels(), baseline, baseline+1), 0, func(system int) {
					if system >= baseline {
						system++
					}
					set(analysis.Pair{Baseline: baseline, System: system})
				})
			})
		}, "b"))
	}
	return keys
}

func (m *Model) drawSentences(c *screen.Canvas) {
	s := &m.sentences
	title := s.selection.Describe()
	c.Rule(0, title)
	if m.comparison.Scored() {
		key := []screen.Span{{Text: "missing", Style: c.Theme.Missing}, {Text: "wrong", Style: c.Theme.Extra}}
		if len(m.comparison.Systems) > 1 {
			key = append(key, screen.Span{Text: "right in some", Style: c.Theme.Unique})
		}
		if !drawKey(c, c.Width(title), key...) && len(key) > 2 {
			key[2].Text = "right"
			drawKey(c, c.Width(title), key...)
		}
	}
	if len(s.selection.Sentences) == 0 {
		c.Below(1).Notice("No sentence matches", "Press esc to go back.")
		return
	}
	drawStacks(c.Below(1), &s.list, len(s.selection.Sentences), func(row int) stack { return m.stackOf(c, s.selection.Sentences[row]) })
}

func (m *Model) stackOf(c *screen.Canvas, i int) stack {
	s := sentenceStack(c, m.sentences.selection.Sentence(i), m.sentences.query.Marks.On(i))
	s.indented = m.sentences.photos
	if region := m.comparison.Region(i); region.Path != "" {
		s.picture = func(room *screen.Canvas) { m.gallery.Thumbnail(room, region) }
	}
	return s
}

// openRegion shows the photo of the sentence under the cursor.
func (m *Model) openRegion() {
	if i, ok := m.sentences.current(); ok {
		m.host.Open(screen.OpenRegions{Runs: m.comparison.Runs(), Split: m.comparison.Split, Direction: m.comparison.Direction, Line: i + 1})
	}
}

func (m *Model) copySentence() {
	if i, ok := m.sentences.current(); ok {
		m.host.Copy(strings.Join(m.sentences.selection.Sentence(i).Lines(func(text analysis.Text) string { return text.Text }), "\n"))
	}
}
