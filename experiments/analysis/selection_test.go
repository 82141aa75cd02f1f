package analysis

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/metrics"
)

// drawn writes a text with each piece's kind after it.
func drawn(text Text) string {
	var line strings.Builder
	for _, piece := range text.Pieces {
		if piece.Found {
			piece.Kind += "found"
		}
		if piece.Kind != "" {
			piece.Text = "[" + piece.Text + "|" + string(piece.Kind) + "]"
		}
		line.WriteString(piece.Text)
	}
	return line.String()
}

var captions = texts{
	Source:    []string{"A red bus", "a black dog", "the tree", "a girl on a big white horse"},
	Reference: []string{"एक लाल बस", "एक काला कुत्ता", "पे\u0921\u093c", "एक बड़े सफेद घोड़े पर लड़की"},
	Outputs: [][]string{
		{"एक लाल बस", "a black dog", "पे\u095c", "एक सफेद घोड़े पर लड़की"},
		{"एक नीली बस", "एक काला कुत्ता", "पे\u095c", "घोड़े पर घोड़े पर घोड़े पर घोड़े पर"},
	},
	Training: append(slices.Repeat([]string{"एक लाल बस", "काला कुत्ता"}, 5), "पे\u095c"),
}

func TestQueries(t *testing.T) {
	c := mustOpen(t, captions.request(t))
	for _, test := range []struct {
		query Query
		lines []int
	}{
		{Query{}, []int{1, 4, 3, 2}},
		{Query{Sort: "gain"}, []int{2, 3, 4, 1}},
		{Query{Sort: "Best", Filters: []string{"line=1-2"}}, []int{2, 1}},
		{Query{Sort: "longest"}, []int{4, 1, 2, 3}},
		{Query{Filters: []string{"differ"}}, []int{1, 4, 2}},
		{Query{Filters: []string{"length=3"}}, []int{1, 2}},
		{Query{Filters: []string{"length=4+"}}, []int{4}},
		{Query{Filters: []string{"rare"}}, []int{4, 3}},
		{Query{Filters: []string{"frequency=1"}}, []int{3}}, // however the corpus encodes it
		{Query{Filters: []string{"repetition"}}, []int{4}},
		{Query{Filters: []string{"script"}}, []int{2}},
		{Query{Filters: []string{"spelling"}}, []int{3}},
		{Query{Filters: []string{"seen"}}, []int{1, 3}},
		{Query{Filters: []string{"unseen", "length=1-3"}}, []int{2}},
		{Query{Filters: []string{"ngram=लाल बस"}}, []int{1}},
		{Query{Filters: []string{"ngram=बस लाल"}}, nil},
		{Query{Search: "a RED b"}, []int{1}},
		{Query{Search: "नील"}, []int{1}},
		{Query{Search: "kala kutta"}, []int{2}},
		{Query{Search: "kuttā"}, []int{2}},
		{Query{Search: "कुत्ती"}, nil},
	} {
		var lines []int
		for _, i := range mustSelect(t, c, test.query).Sentences {
			lines = append(lines, i+1)
		}
		if !slices.Equal(lines, test.lines) {
			t.Errorf("%q %q %q gives lines %v, not %v", test.query.Sort, test.query.Filters, test.query.Search, lines, test.lines)
		}
	}
}

func TestBadQueriesSayWhatIsAllowed(t *testing.T) {
	alone := mustOpen(t, texts{Reference: captions.Reference, Outputs: captions.Outputs[:1]}.request(t))
	for want, query := range map[string]Query{
		"they can by worst, best": {Sort: "loss"},
		"there are differ":        {Filters: []string{"odd"}},
		"5-9":                     {Filters: []string{"length=9-5"}},
		"takes no value":          {Filters: []string{"rare=2"}},
		"two systems":             {Filters: []string{"differ"}},
		"--train":                 {Filters: []string{"seen"}},
	} {
		if _, err := alone.Select(query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, without %q", query, err, want)
		}
	}
}

func TestDifferingWords(t *testing.T) {
	c := mustOpen(t, texts{
		Source:    []string{"x &amp; y"},
		Reference: []string{"the big dog sat, & slept."},
		Outputs:   [][]string{{"the the dog  sat &amp; ran."}, {"the cat &amp; ran away."}},
	}.request(t))
	got := mustSelect(t, c, Query{Search: "y"}).Sentence(0).Lines(drawn)
	for k, want := range []string{
		"x &amp; [y|found]",
		"the [big|missing] [dog sat|unique][,|missing] & [slept|missing].",
		"the [the|extra] [dog  sat|unique] &amp; [ran|extra].",
		"the [cat|extra] &amp; [ran|extra] [away|extrafound].",
	} {
		if got[k][8:] != want {
			t.Errorf("got  %s\nwant %s", got[k][8:], want)
		}
	}
}

func TestWordsAndPiecesJoinUpToTheLine(t *testing.T) {
	parts := rapid.SampledFrom([]string{"a", "b", " ", "\t", "कि", "्", "।", ".", "1", "-", "&amp;", "&quot;", "&", "<skipped>", "\u2028"})
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(parts, 0, 12).Draw(t, "line"), "")
		tokenizer := rapid.SampledFrom(metrics.Tokenizers()).Draw(t, "tokeniser")
		stored := newColumn(newLexicon(tokenizer))
		stored.add(line)
		var words []Piece
		for _, w := range tokenizer.Words(line) {
			words = append(words, Piece{w, rapid.SampledFrom([]Kind{"", Extra}).Draw(t, "kind"), rapid.Bool().Draw(t, "found")})
		}
		joined := ""
		for _, piece := range locate(line, words).Pieces {
			joined += piece.Text
		}
		if joined != line || stored.line(0) != line {
			t.Fatalf("%q became %q in pieces and %q in a column", line, joined, stored.line(0))
		}
	})
}

func TestFindPair(t *testing.T) {
	c := mustOpen(t, texts{Reference: []string{"a"}, Outputs: [][]string{{"a"}, {"b"}, {"c"}}}.request(t))
	for names, want := range map[[2]string]Pair{{"", ""}: {0, 1}, {"c", ""}: {2, 0}, {"", "A"}: {1, 0}, {"outputB", "C"}: {1, 2}} {
		if got, err := c.FindPair(names[0], names[1]); got != want || err != nil {
			t.Errorf("%q gives %v, %v", names, got, err)
		}
	}
	for _, names := range [][2]string{{"A", "outputA"}, {"D", ""}} {
		if _, err := c.FindPair(names[0], names[1]); err == nil {
			t.Errorf("%q was accepted", names)
		}
	}
}
