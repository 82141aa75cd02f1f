package metrics

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func Example() {
	outputs := []string{"a man rides a brown horse", "two dogs play in snow"}
	references := []string{"a man rides a horse", "two dogs play in the snow"}
	stats, _ := Scorer{}.Measure(outputs, references)
	fmt.Println(BLEU.Format(stats.Score()), stats.Signature())
	// Output: 61.0 nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:2.6.0
}

func TestBadInputIsRefused(t *testing.T) {
	long := []string{"short", strings.Repeat("a ", MaxAlignedWords+1)}
	for want, score := range map[string]func() (float64, error){
		"has 2 lines but the reference has 1": func() (float64, error) { return Scorer{}.Score(long, []string{"a"}) },
		"no references":                       func() (float64, error) { return Scorer{}.Score(long) },
		`unknown metric "meteor"`:             func() (float64, error) { return Scorer{Metric: "meteor"}.Score(long, long) },
		"choose from 13a":                     func() (float64, error) { return Scorer{Tokenizer: "zh"}.Score(long, long) },
		"TER, line 2: 10001 words":            func() (float64, error) { return Scorer{Metric: TER}.Score(long, long) },
		"RIBES, line 2":                       func() (float64, error) { return Scorer{Metric: RIBES}.Score(long, long) },
	} {
		if _, err := score(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestNothingScoresZero(t *testing.T) {
	for _, metric := range All() {
		for _, lines := range [][]string{nil, {"", " "}} {
			stats := measure(t, Scorer{Metric: metric}, lines, lines)
			if low, high := stats.Estimate().Interval(); stats.Score() != 0 || low != 0 || high != 0 {
				t.Errorf("%s of %q = %v in %v to %v", metric, lines, stats.Score(), low, high)
			}
		}
	}
}

func TestSubsetsScoreAsTheirOwnCorpus(t *testing.T) {
	text := awkwardCorpus(2, 3*linesPerWorker, 1)
	for _, metric := range All() {
		whole := measure(t, Scorer{Metric: metric}, text.Outputs, text.References...)
		rapid.Check(t, func(r *rapid.T) {
			chosen := rapid.SliceOfN(rapid.IntRange(0, whole.Len()-1), 1, 8).Draw(r, "sentences")
			var outputs, references []string
			for _, i := range chosen {
				outputs, references = append(outputs, text.Outputs[i]), append(references, text.References[0][i])
			}
			if got, want := whole.Select(chosen).Score(), measure(t, whole.Scorer(), outputs, references).Score(); got != want {
				r.Fatalf("%s of the subset = %v, measured alone %v", metric, got, want)
			}
		})
	}
}

func TestTokenizersOnlyMoveSpaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringOf(rapid.RuneFrom([]rune("ab1२.,-'/।₹ \t\u00a0\u200d😀"))).Draw(t, "line")
		for _, tokenizer := range Tokenizers() {
			words := tokenizer.Words(line)
			if slices.Contains(words, "") || strings.Join(words, "") != strings.Join(strings.Fields(line), "") {
				t.Fatalf("%s gives %q", tokenizer, words)
			}
		}
	})
}

func TestVerdicts(t *testing.T) {
	text := awkwardCorpus(3, 40, 1)
	for _, metric := range All() {
		estimate := func(outputs []string) Estimate {
			return measure(t, Scorer{Metric: metric}, outputs, text.References...).Estimate()
		}
		noisy, perfect := estimate(text.Outputs), estimate(text.References[0])
		for want, got := range map[Verdict]Comparison{
			Better:         Compare(perfect, noisy, false),
			Worse:          Compare(noisy, Mean([]Estimate{perfect, noisy}), false),
			Identical:      Compare(noisy, noisy, true),
			NotSignificant: Compare(noisy, noisy, false),
		} {
			if got.Verdict != want || (got.Wins > 0.95) != (want == Better) || (got.Losses > 0.95) != (want == Worse) {
				t.Errorf("%s: %+v, want %s", metric, got, want)
			}
		}
	}
}

func TestLoops(t *testing.T) {
	for output, want := range map[string]bool{
		"":                                      false,
		"a very very very big dog":              false,
		"धीरे धीरे चलो":                         false,
		"1,000,000,000,000,000 rupees ........": false,
		"a man in a hat and a man in a coat":    false,
		"on the the the the the mat":            true,
		"एक आदमी के पास के पास के पास": true,
		"ഒരു മരത്തിത്തിത്തിത്തിത്തി":   true,
		strings.Repeat(". ", 40): true,
	} {
		if Loops(output, "a plain reference") != want {
			t.Errorf("Loops(%q) = %v", output, !want)
		}
	}
	if chant := "om om om om om om om"; Loops(chant, "other", chant) {
		t.Error("repetition that a reference shares was called a loop")
	}
}

func TestLoopIsFoundWhereverItStarts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		around := rapid.StringMatching(`[a-c ]{0,40}`)
		phrase := rapid.StringMatching(`[a-z][a-z ]{5,30}`).Draw(t, "phrase")
		if line := around.Draw(t, "before") + strings.Repeat(phrase, loopTurns) + around.Draw(t, "after"); !Loops(line) {
			t.Fatalf("missed %q", line)
		}
	})
}

func TestUnifiedScoreIsGivenOnlyWhenItDiffers(t *testing.T) {
	precomposed, decomposed := []string{"সে বাড়িতে যা\u09df না আজ"}, []string{"সে বাড়িতে যা\u09af\u09bc না আজ"}
	mixed, err := Scorer{}.Evaluate(precomposed, decomposed)
	if err != nil || mixed.Score() > 50 || mixed.Unified == nil || !near(*mixed.Unified, 100, 1e-9) {
		t.Errorf("mixed spellings: %v, unified %v, %v", mixed.Score(), mixed.Unified, err)
	}
	if same, err := (Scorer{}).Evaluate(precomposed, precomposed); err != nil || same.Unified != nil {
		t.Errorf("one spelling: unified %v, %v", same.Unified, err)
	}
}
