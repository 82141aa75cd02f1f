package metrics

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// corpus and answers are the input and output of testdata/reference_tools.py.
type corpus struct {
	Outputs    []string   `json:"outputs"`
	Baseline   []string   `json:"baseline"`
	References [][]string `json:"references"`
}

type answers struct {
	Scores map[string]struct {
		Corpus, P    float64
		HalfInterval float64 `json:"half_interval"`
		Signature    string
		Sentences    []float64
	}
	Words map[Tokenizer][]string
}

const recordedAnswers = "testdata/reference_values.json"

func recordedCorpus() corpus { return awkwardCorpus(1, 60, 2) }

var (
	plainWords = strings.Fields("the a of cat Cat sat on mat एक आदमी है में का ছেলে একটি ഒരു മനുഷ്യൻ ஒரு")
	oddPieces  = []string{
		".", ",", "...", ".,", "-", "--", "'s", `"`, "(", ")", "\\", "/", ":", "$", "₹", "%", "_", "`", "~", "]",
		"3", "14", "1,000", "2.5", "12/03/2021", "5 , 6", "9-5", "३", "৫.", "½", "।", "॥", "“", "—", "…", "😀", "\uabeb",
		"&amp;", "&amp;lt;", "&quot;", "&gt;", "<skipped>", "ΟΔΟΣ", "οδος", "İ", "i̇", "ẞ", "ß",
		"\u09df", "\u09af\u09bc", "ന്\u200d", "\u200c", "\u200b", "\ufeff",
		"\t", "  ", "\u00a0", "\u2003", "\u2028", "\u001c", "\u0085", "\u3000", "\r",
	}
)

// awkwardCorpus makes sentences that tokenisers disagree on, and noisy copies of them as outputs.
// Some are empty, some loop, and some are long enough to meet TER's beam and its cap on shifts.
func awkwardCorpus(seed uint64, lines, references int) corpus {
	random := rand.New(rand.NewPCG(seed, 0))
	word := func() (word string) {
		if random.IntN(3) > 0 {
			return plainWords[random.IntN(len(plainWords))]
		}
		for range 1 + random.IntN(3) {
			from := [][]string{plainWords, oddPieces, oddPieces}[random.IntN(3)]
			word += from[random.IntN(len(from))]
		}
		return word
	}
	noisy := func(words []string) string {
		words = slices.Clone(words)
		for range random.IntN(2 + len(words)/4) {
			start := random.IntN(len(words) + 1)
			end := min(len(words), start+random.IntN(5))
			phrase := slices.Clone(words[start:end])
			words = slices.Delete(words, start, end)
			at := random.IntN(len(words) + 1)
			words = slices.Insert(words, at, [][]string{phrase, phrase, nil, {word()}}[random.IntN(4)]...)
		}
		switch random.IntN(40) {
		case 0:
			words = words[:min(len(words), random.IntN(3))]
		case 1:
			words = append(words, slices.Repeat([]string{word(), word()}, 30)...)
		}
		return strings.Join(words, " ")
	}
	made := corpus{References: make([][]string, references)}
	for line := range lines {
		words := make([]string, random.IntN(14))
		if line%50 == 49 {
			words = make([]string, 55+random.IntN(60))
		}
		for i := range words {
			words[i] = word()
		}
		made.Outputs, made.Baseline = append(made.Outputs, noisy(words)), append(made.Baseline, noisy(words))
		for r := range made.References {
			made.References[r] = append(made.References[r], noisy(words))
		}
	}
	return made
}

func measure(t *testing.T, scorer Scorer, outputs []string, references ...[]string) Stats {
	t.Helper()
	stats, err := scorer.Measure(outputs, references...)
	if err != nil {
		t.Fatal(err)
	}
	return stats
}

func near(a, b, within float64) bool { return math.Abs(a-b) <= within }

func checkAnswers(t *testing.T, text corpus, encoded []byte) {
	t.Helper()
	var want answers
	if err := json.Unmarshal(encoded, &want); err != nil || len(want.Scores) < len(All()) {
		t.Fatalf("answers for %d scorers: %v", len(want.Scores), err)
	}
	for _, tokenizer := range Tokenizers() {
		for i, line := range text.Outputs {
			if got := strings.Join(tokenizer.Words(line), " "); got != want.Words[tokenizer][i] {
				t.Fatalf("%s splits %q\n got %q\nwant %q", tokenizer, line, got, want.Words[tokenizer][i])
			}
		}
	}
	for name, want := range want.Scores {
		metric, tokenizer, _ := strings.Cut(name, "/")
		scorer := Scorer{Metric(metric), Tokenizer(tokenizer)}
		stats := measure(t, scorer, text.Outputs, text.References...)
		for i := range text.Outputs {
			if got := stats.Sentence(i); !near(got, want.Sentences[i], 1e-9) {
				t.Errorf("%s of line %d = %v, want %v\n%q\n%q", name, i+1, got, want.Sentences[i], text.Outputs[i], text.References[0][i])
				break
			}
		}
		if got := stats.Score(); !near(got, want.Corpus, 1e-9) {
			t.Errorf("%s = %v, want %v", name, got, want.Corpus)
		}
		if want.Signature != "" && stats.Signature() != want.Signature {
			t.Errorf("signature %s, want %s", stats.Signature(), want.Signature)
		}
		if want.P == 0 {
			continue
		}
		// sacreBLEU resamples in single precision, which can tip one resample over the line.
		estimate := stats.Estimate()
		got := Compare(estimate, measure(t, scorer, text.Baseline, text.References...).Estimate(), false)
		if low, high := estimate.Interval(); !near(got.P, want.P, 1.0/Resamples) || !near((high-low)/2, want.HalfInterval, 1e-3) {
			t.Errorf("%s: p %v ±%v, want p %v ±%v", name, got.P, (high-low)/2, want.P, want.HalfInterval)
		}
	}
}

func TestScoresEqualRecordedReferenceValues(t *testing.T) {
	recorded, err := os.ReadFile(recordedAnswers)
	if err != nil {
		t.Fatal(err)
	}
	checkAnswers(t, recordedCorpus(), recorded)
}
