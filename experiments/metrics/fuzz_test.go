package metrics

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzTokenizers(f *testing.F) {
	f.Add("Rs. 1,200.50 (3-4%) — “क्\u200cष” है। 1 / 2\u00a0€")
	f.Fuzz(func(t *testing.T, line string) {
		if !utf8.ValidString(line) || strings.Contains(line, "\n") {
			t.Skip("no reader gives such a line")
		}
		bare := func(text string) string { return strings.Join(strings.FieldsFunc(text, isSpace), "") }
		for _, tokenizer := range Tokenizers() {
			words, want := tokenizer.Words(line), line
			if tokenizer == Tokenizer13a {
				want = unescape13a(line)
			}
			if strings.Join(words, "") != bare(want) {
				t.Fatalf("%s gives %q", tokenizer, words)
			}
		}
	})
}

func FuzzScores(f *testing.F) {
	f.Add("the cat, the hat sat on एक mat.", "on the mat sat the cat, एक")
	f.Fuzz(func(t *testing.T, output, reference string) {
		if !utf8.ValidString(output) || !utf8.ValidString(reference) || len(output)+len(reference) > 2000 {
			t.Skip("not text, or slow")
		}
		for _, metric := range All() {
			score, err := Scorer{Metric: metric}.Score([]string{output}, []string{reference})
			if err != nil || math.IsNaN(score) || score < 0 || metric != TER && score > 100+1e-9 {
				t.Fatalf("%s is %v, %v", metric, score, err)
			}
		}
	})
}
