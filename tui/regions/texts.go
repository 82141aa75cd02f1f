package regions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/experiments/photo"
	"anuvad/themes"
	"anuvad/tui/lineup"
	"anuvad/tui/passage"
	"anuvad/tui/screen"
)

const (
	// mostModels is how many models' texts show. It must not exceed the models that the engine keeps.
	mostModels = 6
	scoreWidth = len("45.3 ")
)

// system is a run's place among the scored outputs, or -1 if it has none for what is on show.
func (m *Model) system(member *lineup.Member) int {
	if m.own != "" || m.rows.selection == nil {
		return -1
	}
	return slices.Index(m.rows.selection.Runs(), member.Dir)
}

// speakers are the chosen runs that have something to say of what is on show.
func (m *Model) speakers() (speakers []*lineup.Member) {
	for _, member := range m.lineup.Members {
		if (m.system(member) >= 0 || canCaption(member)) && len(speakers) < mostModels {
			speakers = append(speakers, member)
		}
	}
	return speakers
}

// textRows is the room that is kept for the texts: a line each, and some for those that wrap or are romanised beneath.
func (m *Model) textRows(c *screen.Canvas) int {
	const roomy = 28 // enough to typeset them large
	texts := 2 + len(m.speakers())
	if m.rowTags() != nil {
		texts++
	}
	if c.H < roomy {
		return texts + 3
	}
	return 2*texts + 6
}

// texts lists the source, the references and what each model says. region is what captioners are to describe, or nil
// if there is no photo or no box.
func (m *Model) texts(theme *themes.Theme, region *photo.Region) (texts passage.Passage) {
	add := func(score string, name screen.Span, text []screen.Span) {
		texts = append(texts, screen.Sentence{Label: []screen.Span{{Text: fmt.Sprintf("%-*s", scoreWidth, score)}, name}, Spans: text})
	}
	var sentence analysis.Sentence
	if i, ok := m.row(); ok {
		sentence = m.rows.selection.Sentence(i)
		add("", screen.Span{Text: "source", Style: theme.Muted}, passage.Spans(theme, sentence.Source, theme.Match))
		if sentence.ObjectTags != nil {
			add("", screen.Span{Text: "tags", Style: theme.Muted}, m.tagSpans(theme))
		}
		for _, reference := range sentence.References {
			if !m.moved.Empty() || m.retagged() { // its colours are about the row's own box and tags
				reference.Pieces = []analysis.Piece{{Text: reference.Text}}
			}
			add("", screen.Span{Text: "ref", Style: theme.Muted}, passage.Spans(theme, reference, theme.Match))
		}
	}
	speakers := m.speakers()
	prefix := lineup.SharedPrefix(speakers, func(member *lineup.Member) string { return member.Name })
	for _, member := range speakers {
		name := screen.Span{Text: member.Name[len(prefix):], Style: member.Style(theme)}
		var written analysis.Output
		if s := m.system(member); s >= 0 {
			if written = sentence.Outputs[s]; len(sentence.Outputs) > 1 {
				name.Text = analysis.Letter(s) + " " + name.Text
			}
		}
		live := canCaption(member) && region != nil
		if live && m.mode == framing {
			m.caption(member, question{region: *region}) // loads the model and the photo before the first move
		}
		switch {
		case live && (!m.moved.Empty() || written.Text.Text == ""):
			add("", name, m.live(theme, member, question{region: *region}, written.Text.Text, func(text string) []screen.Span { return []screen.Span{{Text: text}} }))
		case readsTags(member) && m.retagged():
			add("", name, m.retranslation(theme, member, sentence.Source.Text, written.Text.Text))
		case member.Status.Captions && written.Text.Text == "":
			add("", name, nil)
		case written.ChrF == nil:
			add("", name, passage.Spans(theme, written.Text, theme.Match))
		default:
			add(analysis.FormatPercent(*written.ChrF), name, passage.Spans(theme, written.Text, theme.Match))
		}
	}
	return texts
}

// live keeps the last answer in place until the next has come, so that a moving box or typing does not make it blink.
func (m *Model) live(theme *themes.Theme, member *lineup.Member, q question, written string, style func(string) []screen.Span) []screen.Span {
	switch latest, fresh := m.caption(member, q); {
	case !fresh && m.captions.busy && m.captions.waited >= slowTicks:
		return screen.Plain(theme.Warning, fmt.Sprintf("waiting for the engine, %ds", m.captions.waited))
	case latest.err != nil:
		return screen.Plain(theme.Bad, latest.err.Error())
	case latest.text != "":
		return style(latest.text)
	case fresh:
		return screen.Plain(theme.Muted, "(the model wrote nothing)")
	}
	return screen.Plain(theme.Muted, cmp.Or(written, "…"))
}

func (m *Model) drawTexts(c *screen.Canvas, region *photo.Region) {
	texts, width := m.texts(c.Theme, region), 0
	for _, text := range texts {
		width = max(width, scoreWidth+min(c.Width(text.Label[1].Text), c.W/3)+2)
	}
	for i := range texts {
		texts[i].LabelWidth = width
	}
	if note := m.note(); note != "" {
		c.Text(0, c.H-1, c.Theme.Muted, note)
		c = c.Sub(0, 0, c.W, c.H-1)
	}
	m.drawn = texts
	texts.Focus(c, c.H, c.H).Draw(c)
}

// note explains texts that are not there, or that do not follow the box.
func (m *Model) note() string {
	speakers := m.speakers()
	captioned := slices.ContainsFunc(speakers, canCaption)
	switch others := len(m.lineup.Members) - len(speakers); {
	case m.typedTags != nil:
		return "Press u to put the tags back."
	case m.own != "" && !captioned && slices.ContainsFunc(m.lineup.Members, readsTags):
		return "Press i to translate a sentence with this picture's objects as its tags."
	case !captioned && (m.own != "" || !m.moved.Empty()):
		return "Only a captioner reads the box. Press r to choose one, or train the caption recipe."
	case others > 0 && m.own == "":
		return fmt.Sprintf("%d of the %d chosen runs are not shown. Press r to choose.", others, len(m.lineup.Members))
	}
	return ""
}

// copyTexts copies the photo and the box as `anuvad caption` takes them, and the texts.
func (m *Model) copyTexts() {
	region, _ := m.region()
	if box, _, ok := m.box(); ok {
		region.Box = box
	}
	lines := []string{cmp.Or(region.Path, region.Image) + " --box " + photo.FormatBox(region.Box)}
	for _, text := range m.drawn {
		line := text.Label[1].Text + "\t"
		for _, span := range text.Spans {
			line += span.Text
		}
		lines = append(lines, line)
	}
	m.host.Copy(strings.Join(lines, "\n"))
}
