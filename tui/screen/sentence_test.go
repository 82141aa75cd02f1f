package screen_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"anuvad/themes"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

var dark = themes.BuiltIn("dark")

func canvas(w, h int, reading screen.Reading) *screen.Canvas {
	return screen.NewCanvas(w, h, screen.Look{Theme: dark, Reading: reading, Advance: func(text string, rows int) float64 {
		return 0.6 * float64(rows*utf8.RuneCountInString(text))
	}})
}

func expectText(t *testing.T, c *screen.Canvas, want string) {
	t.Helper()
	if got := strings.TrimRight(screentest.Text(c.Frame()), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSentenceWrapsUnderItsTextAndCuts(t *testing.T) {
	c := canvas(16, 4, screen.TerminalText)
	s := screen.Sentence{Label: []screen.Span{{Text: "ref"}}, Spans: []screen.Span{{Text: "a red bus stands in the long street"}}, MaxLines: 2}
	if rows := c.Sentence(0, s); rows != 2 {
		t.Errorf("it took %d rows", rows)
	}
	expectText(t, c, "ref a red bus\n    stands in t…")
}

func TestColoursCoverWholeClusters(t *testing.T) {
	for _, pieces := range [][4]string{{"क्", "षमा", "क्ष", "मा"}, {"क", "िसी", "कि", "सी"}, {"ಕ್", "ಷಮೆ", "ಕ್ಷ", "ಮೆ"}} {
		c := canvas(20, 1, screen.Typeset)
		c.Sentence(0, screen.Sentence{Spans: []screen.Span{{Text: pieces[0], Style: dark.Good}, {Text: pieces[1], Style: dark.Bad}}})
		want := []screen.Span{{Text: pieces[2], Style: dark.Good.Over(dark.Text)}, {Text: pieces[3], Style: dark.Bad.Over(dark.Text)}}
		if patch := c.Frame().Cells[0].Patch; !patch.Typeset || !slices.Equal(patch.Spans, want) {
			t.Errorf("%s + %s gave %+v", pieces[0], pieces[1], patch)
		}
	}
}

func TestRomanisedAndGlossed(t *testing.T) {
	s := screen.Sentence{Spans: []screen.Span{{Text: "क"}, {Text: "िसी बस"}}, Selected: true}
	c := canvas(20, 2, screen.Romanised)
	c.Sentence(0, s)
	expectText(t, c, "kisī basa")

	c = canvas(20, 2, screen.TerminalText)
	c.Gloss = true
	c.Sentence(0, s)
	expectText(t, c, "किसी बस\nkisī basa")
}

func TestClickFindsItsSpan(t *testing.T) {
	c, clicked := canvas(8, 2, screen.TerminalText), -1
	c.Sentence(0, screen.Sentence{
		LabelWidth: 1, Spans: []screen.Span{{Text: "one "}, {Text: "two "}, {Text: "three"}}, OnClick: func(span int) { clicked = span },
	})
	for want, at := range [][2]int{{1, 0}, {6, 0}, {2, 1}} {
		if c.Frame().Click(at[0], at[1]); clicked != want {
			t.Errorf("a click at %v found span %d", at, clicked)
		}
	}
}

var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{" ", " ", "bus", "क्ष", "ि", "ന്\u200d", "দ্বিতীয়", "界", "e\u0301", "\x1b[2J", "\u202e", "\n", "\xff", "\u009b"}
	return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
})

func TestAnyTextStaysTextAndInsideItsCanvas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := canvas(30, 8, screen.Reading(rapid.IntRange(0, 2).Draw(t, "reading")))
		c := whole.Sub(2, 1, rapid.IntRange(0, 26).Draw(t, "width"), 6)
		s := screen.Sentence{
			Label: []screen.Span{{Text: awkward.Draw(t, "label")}}, Large: rapid.Bool().Draw(t, "large"),
			Spans: []screen.Span{{Text: awkward.Draw(t, "first")}, {Text: awkward.Draw(t, "second")}}, MaxLines: rapid.IntRange(0, 3).Draw(t, "lines"),
		}
		if rows := c.Sentence(0, s); rows != c.SentenceHeight(s) {
			t.Fatalf("it took %d rows, and promised %d", rows, c.SentenceHeight(s))
		}
		c.Text(rapid.IntRange(0, 9).Draw(t, "x"), 1, dark.Text, awkward.Draw(t, "text"))
		for i, cell := range whole.Frame().Cells {
			if x, y := i%30-2, i/30-1; (x < 0 || y < 0 || x >= c.W || y >= c.H) && (cell.Text != " " || cell.Patch != nil) {
				t.Fatalf("(%d, %d) is drawn on", x, y)
			}
		}
		text := screentest.Text(whole.Frame())
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }) {
			t.Fatalf("%q can act on a terminal", text)
		}
	})
}

func TestWrappingLosesNoLetter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "स्थिति", "മുന്നോട്ടുപോവുകയാണെന്നു", "internationalisation"}), 0, 12).Draw(t, "words")
		c := canvas(rapid.IntRange(8, 40).Draw(t, "width"), 99, screen.Reading(rapid.IntRange(0, 1).Draw(t, "reading")))
		c.Paragraph(0, dark.Text, strings.Join(words, " "))
		if got := strings.Join(strings.Fields(screentest.Text(c.Frame())), ""); got != strings.Join(words, "") {
			t.Fatalf("got %s", got)
		}
	})
}

func TestColumnsDropGrowAndAlign(t *testing.T) {
	columns := []screen.Column{{Width: 4, Grow: true}, {Width: 6, Drop: 1}, {Width: 4, Right: true}}
	for width, want := range map[int]string{12: "vg-pa…   9.5", 22: "vg-paper  cuda     9.5"} {
		c := canvas(width, 1, screen.TerminalText)
		screen.FitColumns(width, columns...).Draw(c, screen.Span{Text: "vg-paper"}, screen.Span{Text: "cuda"}, screen.Span{Text: "9.5"})
		expectText(t, c, want)
	}
}
