package analysis

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run/runtest"
)

// texts are line-aligned but for Training, which is targets alone.
type texts struct {
	Source, Reference, Training []string
	Outputs                     [][]string
}

func (x texts) request(t testing.TB) Request {
	t.Helper()
	dir := t.TempDir()
	request := Request{Reference: analysistest.File(t, dir, "reference", x.Reference...)}
	for s, output := range x.Outputs {
		request.Systems = append(request.Systems, analysistest.File(t, dir, "output"+Letter(s), output...))
	}
	if x.Source != nil {
		request.Source = analysistest.File(t, dir, "source", x.Source...)
	}
	if x.Training != nil {
		request.Training = []string{analysistest.File(t, dir, "targets", x.Training...)}
	}
	return request
}

func mustOpen(t testing.TB, request Request) *Comparison {
	t.Helper()
	c, err := Open(t.Context(), request)
	runtest.Check(t, err)
	return c
}

func mustSelect(t testing.TB, c *Comparison, query Query) *Selection {
	t.Helper()
	s, err := c.Start("", "", query)
	runtest.Check(t, err)
	return s
}

const recordedAnswers = "testdata/compare_mt_answers.json"

// generatedTexts has Zipf-like words, sentences of every length, and two systems of nearly one quality.
func generatedTexts() (x texts) {
	random := rand.New(rand.NewPCG(4, 4))
	draw := func() string { return fmt.Sprint("w", int(math.Pow(900, random.Float64()))) }
	sentence := func() []string {
		words := make([]string, 1+random.IntN(1+random.IntN(70)))
		for k := range words {
			words[k] = draw()
		}
		return words
	}
	for range 900 {
		x.Training = append(x.Training, strings.Join(sentence(), " "))
	}
	x.Outputs = make([][]string, 2)
	for range 300 {
		reference := sentence()
		x.Reference = append(x.Reference, strings.Join(reference, " ")+".")
		for s := range x.Outputs {
			var output []string
			for _, w := range reference {
				if strings.HasSuffix(w, strconv.Itoa(3+s)) && random.IntN(4) > 0 {
					continue // each has words that it is bad at
				}
				output = append(output, [][]string{{}, {draw()}, {w, w}, {w}}[min(random.IntN(14), 3)]...)
			}
			x.Outputs[s] = append(x.Outputs[s], strings.Join(output, " ")+".")
		}
	}
	return x
}

func TestSummariesEqualCompareMTsRecordedOnes(t *testing.T) {
	answers, err := os.ReadFile(recordedAnswers)
	runtest.Check(t, err)
	checkAgainstCompareMT(t, generatedTexts(), answers)
}

func checkAgainstCompareMT(t *testing.T, x texts, answers []byte) {
	t.Helper()
	var want struct {
		BLEU     []float64
		Accuracy [][][6]float64
		Lengths  [][]struct {
			Sentences int
			BLEU      float64
		}
		NGrams    [][]NGramRow
		Bootstrap struct {
			Wins      float64
			Intervals [][2]float64
		}
	}
	runtest.Check(t, json.Unmarshal(answers, &want))
	got := mustOpen(t, x.request(t)).Summarise(Pair{0, 1})
	within := func(margin, got, want float64, what ...any) {
		t.Helper()
		if !(math.Abs(got-want) <= margin) {
			t.Errorf("%v: %v, but compare-mt has %v", what, got, want)
		}
	}
	const exact = 1e-9
	lengths := slices.DeleteFunc(slices.Clone(got.Length), func(row LengthRow) bool { return row.Part })
	for s := range x.Outputs {
		within(exact, got.Scores[s].Score, want.BLEU[s], "BLEU", s)
		within(0, float64(len(got.Frequency)), float64(len(want.Accuracy[s])), "frequency rows")
		for b, row := range got.Frequency {
			a := row.Systems[s]
			for k, value := range []float64{float64(a.Matches), float64(row.Words), float64(a.Words), a.Recall, a.Precision, a.F} {
				within(exact, value, want.Accuracy[s][b][k], "frequency", row.Frequency, s, k)
			}
		}
		within(0, float64(len(lengths)), float64(len(want.Lengths[s])), "length rows")
		for b, row := range want.Lengths[s] {
			within(0, float64(lengths[b].Sentences), float64(row.Sentences), "sentences", lengths[b].Words)
			within(exact, lengths[b].Scores[metrics.BLEU][s], row.BLEU, "length", lengths[b].Words, s)
		}
		within(0, float64(len(got.NGrams[s].Rows)), float64(min(len(want.NGrams[s]), NGramRows)), "n-gram rows")
		for rank, row := range got.NGrams[s].Rows {
			within(exact, row.Share, want.NGrams[s][rank].Share, "share at rank", rank)
			if row.Filter = ""; !slices.Contains(want.NGrams[s], row) {
				t.Errorf("compare-mt does not list %+v", row)
			}
		}
		// The two draw different resamples; each margin is over three standard errors of the difference.
		interval := want.Bootstrap.Intervals[s]
		within((interval[1]-interval[0])/10, got.Scores[s].Low, interval[0], "low", s)
		within((interval[1]-interval[0])/10, got.Scores[s].High, interval[1], "high", s)
	}
	within(0.07, got.Scores[1].Bootstrap.Wins, want.Bootstrap.Wins, "wins")
}

func TestEveryRowOpensItsOwnSentences(t *testing.T) {
	x := generatedTexts()
	c := mustOpen(t, x.request(t))
	frequency := map[string]int{}
	for w := range strings.FieldsSeq(strings.Join(x.Training, " ")) {
		frequency[w]++
	}
	spaced := func(line string) string { return " " + strings.TrimSuffix(line, ".") + " . " }
	belongs := func(filter string, i int) bool {
		name, value, _ := strings.Cut(filter, "=")
		wanted, _ := parseSpan(value)
		switch name {
		case "length":
			return wanted.holds(len(strings.Fields(spaced(x.Reference[i]))))
		case "ngram":
			return strings.Contains(spaced(x.Reference[i]), " "+value+" ")
		case "frequency":
			all := strings.Fields(spaced(x.Reference[i]) + spaced(x.Outputs[0][i]) + spaced(x.Outputs[1][i]))
			return slices.ContainsFunc(all, func(w string) bool { return wanted.holds(frequency[w]) })
		case "differ":
			return x.Outputs[0][i] != x.Outputs[1][i]
		}
		return name == "" || name == "repetition" && (metrics.Loops(x.Outputs[0][i], x.Reference[i]) || metrics.Loops(x.Outputs[1][i], x.Reference[i]))
	}
	for _, table := range c.Summarise(Pair{0, 1}).Tables() {
		for _, row := range table.Rows {
			if len(row.Cells) != len(table.Columns) {
				t.Fatalf("%s: %q stands under %v", table.Name, row.Cells, table.Columns)
			}
			var want []int
			for i := range x.Reference {
				if belongs(row.Filter, i) {
					want = append(want, i)
				}
			}
			filters := slices.DeleteFunc([]string{row.Filter}, func(filter string) bool { return filter == "" })
			got := mustSelect(t, c, Query{Sort: "line", Filters: filters}).Sentences
			if !slices.Equal(got, want) || table.Name == "Length" && row.Cells[1] != strconv.Itoa(len(got)) {
				t.Errorf("%s %q opens %d sentences, not %d", table.Name, row.Cells, len(got), len(want))
			}
		}
	}
}

func TestShortSentencesGetFinerRowsAndCopiesAreIdentical(t *testing.T) {
	lines := []string{"a b", "a b c d", "a b c d e f g h"}
	summary := mustOpen(t, texts{Reference: lines, Outputs: [][]string{lines, lines}}.request(t)).Summarise(Pair{0, 1})
	var rows []string
	for _, row := range summary.Length {
		rows = append(rows, fmt.Sprint(row.Words, ":", row.Sentences))
	}
	if want := []string{"0-9:3", "0-2:1", "3-4:1", "7-9:1"}; !slices.Equal(rows, want) {
		t.Errorf("rows are %v, not %v", rows, want)
	}
	if summary.Scores[1].Bootstrap.Verdict != metrics.Identical || len(summary.NGrams[0].Rows) != 0 {
		t.Errorf("a copy gives %+v and %+v", summary.Scores[1].Bootstrap, summary.NGrams)
	}
}
