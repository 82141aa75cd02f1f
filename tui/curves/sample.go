package curves

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"anuvad/experiments/indic"
	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/chart"
	"anuvad/tui/screen"
)

// version is an output that a dev sentence kept over one or more validations.
type version struct {
	output      string
	first, last float64 // epochs, counted through all phases
}

func (v version) label() string {
	if v.first == v.last {
		return "epoch " + epochLabel(v.first)
	}
	return "epochs " + epochLabel(v.first) + "–" + epochLabel(v.last)
}

func epochLabel(epoch float64) string {
	if epoch >= 100 {
		return fmt.Sprintf("%.0f", epoch)
	}
	return chart.Short(epoch)
}

// validations yields the focus's validations up to the cursor, latest first, each with its epoch.
func (m *Model) validations(yield func(float64, *run.Event) bool) {
	epochs := m.focus().along(byEpoch)
	for i, p := range slices.Backward(m.focus().along(m.axis)) {
		for j := p.series(bleu, "").Latest(m.now()); j >= 0; j-- {
			if event := &p.events.Epochs[j]; !yield(epochs[i].x(event.Point), event) {
				return
			}
		}
	}
}

// samples are the dev sentences of the latest validation, in the chosen direction if it has any of that.
func (m *Model) samples() []run.Sample {
	for _, event := range m.validations {
		chosen := slices.DeleteFunc(slices.Clone(event.Samples), func(s run.Sample) bool { return s.Direction != m.direction })
		if len(chosen) > 0 {
			return chosen
		}
		if len(event.Samples) > 0 {
			return event.Samples
		}
	}
	return nil
}

// versions lists, latest first, at most limit outputs that a sentence has had.
func (m *Model) versions(of run.Sample, limit int) []version {
	var versions []version
	for epoch, event := range m.validations {
		i := slices.IndexFunc(event.Samples, func(s run.Sample) bool { return s.Source == of.Source && s.Direction == of.Direction })
		switch last := len(versions) - 1; {
		case i < 0:
		case last >= 0 && versions[last].output == event.Samples[i].Output:
			versions[last].first = epoch
		case len(versions) >= limit:
			return versions
		default:
			versions = append(versions, version{event.Samples[i].Output, epoch, epoch})
		}
	}
	return versions
}

// drawSample shows how the translation of one dev sentence has changed.
func (m *Model) drawSample(c *screen.Canvas) {
	samples := m.samples()
	if len(samples) == 0 {
		c.Rule(0, "Dev sentence")
		c.Text(2, 1, c.Theme.Muted, "Its translation shows here after each validation.")
		return
	}
	index := (m.sample%len(samples) + len(samples)) % len(samples)
	sample := samples[index]
	title := fmt.Sprintf("Dev sentence %d of %d", index+1, len(samples))
	c.Rule(0, title)
	about := sample.Direction
	if len(m.curves) > 1 {
		about += ", " + m.focus().Name
	}
	c.Text(len(title)+3, 0, c.Theme.Muted, " "+about+"; n for the next ")
	c.OnClick(func(int, int) { m.sample++ })

	versions := m.versions(sample, c.H)
	whole := m.page == samplesPage
	layout := screen.Sentence{LabelWidth: len("  reference  "), MaxLines: 1}
	for _, v := range versions {
		layout.LabelWidth = max(layout.LabelWidth, c.Width(v.label())+4)
	}
	if whole {
		layout.MaxLines = 3
	}
	y := 1
	row := func(label string, spans []screen.Span, leading bool) {
		s := layout
		s.Label, s.Spans, s.Selected, s.Large = screen.Plain(c.Theme.Muted, "  "+label), spans, leading, leading && whole
		y += c.Sentence(y, s)
	}
	row("source", screen.Plain(themes.Style{}, sample.Source), whole)
	row("reference", screen.Plain(themes.Style{}, sample.Reference), whole)
	for i, v := range versions {
		if y < c.H {
			row(v.label(), against(c.Theme, v.output, sample.Reference), i == 0)
		}
	}
}

// against colours the words of an output that the reference lacks.
func against(theme *themes.Theme, output, reference string) []screen.Span {
	bare := func(word string) string { return strings.TrimFunc(indic.Unify(word), unicode.IsPunct) }
	wanted := map[string]int{}
	for word := range strings.FieldsSeq(reference) {
		wanted[bare(word)]++
	}
	var spans []screen.Span
	for word := range strings.FieldsSeq(output) {
		span, key := screen.Span{Text: word}, bare(word)
		if wanted[key]--; wanted[key] < 0 {
			span.Style = theme.Extra
		}
		spans = append(spans, span, screen.Span{Text: " "})
	}
	if len(spans) == 0 {
		return screen.Plain(theme.Muted, "(empty)")
	}
	return spans[:len(spans)-1]
}
