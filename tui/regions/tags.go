package regions

import (
	"slices"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/experiments/corpus"
	"anuvad/themes"
	"anuvad/tui/lineup"
	"anuvad/tui/screen"
)

func readsTags(member *lineup.Member) bool { return member.Status.ReadsTags && member.HasModel }

// rowTags are those that the row on show was translated with. They are nil if no run on show reads any.
func (m *Model) rowTags() []string {
	if i, ok := m.row(); ok {
		return m.rows.selection.ObjectTags(i)
	}
	return nil
}

// tagsOnShow are the user's, else the row's, else the detector's. origin says which, unless they are the row's.
func (m *Model) tagsOnShow() (tags []string, origin string) {
	if m.typedTags != nil {
		return corpus.SplitTags(*m.typedTags), "edited"
	}
	if tags = m.rowTags(); len(tags) > 0 {
		return tags, ""
	}
	for _, object := range m.objectsOnShow() {
		tags, origin = append(tags, object.Class), "detected"
	}
	return tags, origin
}

// retagged reports whether the tags on show are not those that the outputs were written with.
func (m *Model) retagged() bool {
	tags, _ := m.tagsOnShow()
	return m.rowTags() != nil && !slices.Equal(tags, m.rowTags())
}

func (m *Model) tagSpans(theme *themes.Theme) []screen.Span {
	tags, origin := m.tagsOnShow()
	spans := []screen.Span{{Text: analysis.FormatTags(tags)}}
	if origin != "" {
		spans = slices.Insert(spans, 0, screen.Span{Text: origin + ": ", Style: theme.Accent})
	}
	return spans
}

func (m *Model) tagKeys() (keys []screen.Key) {
	if m.rowTags() != nil {
		keys = append(keys, screen.Hint("tags", m.editTags, "t"))
	}
	if slices.ContainsFunc(m.lineup.Members, readsTags) {
		keys = append(keys, screen.Bind("translate with these tags", m.openTranslate, "i"))
	}
	return keys
}

func (m *Model) editTags() {
	before := m.typedTags
	tags, _ := m.tagsOnShow()
	m.host.Edit("Tags", strings.Join(tags, ", "), func(text string) { m.typedTags = &text }, func() { m.typedTags = before })
}

// openTranslate takes the tags to where any sentence can be typed, as a picture of the user's own has none.
func (m *Model) openTranslate() {
	request := screen.OpenTranslate{Runs: m.lineup.Dirs()}
	request.Tags, _ = m.tagsOnShow()
	if i, ok := m.row(); ok {
		request.Direction, request.Text = m.rows.selection.Direction, m.rows.selection.Sentence(i).Source.Text
	}
	m.host.Open(request)
}

// retranslation is a run's translation with the tags on show. The words that it did not write before stand out.
func (m *Model) retranslation(theme *themes.Theme, member *lineup.Member, source, written string) []screen.Span {
	tags, _ := m.tagsOnShow()
	region, _ := m.region()
	before := strings.Fields(written)
	return m.live(theme, member, question{region: region, source: source, tags: strings.Join(tags, ",")}, written, func(text string) (spans []screen.Span) {
		for word := range strings.FieldsSeq(text) {
			span := screen.Span{Text: word}
			if !slices.Contains(before, word) {
				span.Style = theme.Accent
			}
			spans = append(spans, screen.Span{Text: " "}, span)
		}
		return spans[min(len(spans), 1):]
	})
}
