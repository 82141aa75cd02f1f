package analysis

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/run/runtest"
)

func TestNearestPairsShowWhereAnErrorCameFrom(t *testing.T) {
	request := captions.request(t)
	rows := []string{"english\thindi"}
	for n := range 500 {
		rows = append(rows, fmt.Sprintf("a thing number %d\tएक चीज़ %d", n, n))
	}
	rows = append(rows, "a red car\tएक लाल कार", "a red bus\tएक नीली बस", "bus red a\tबस", "a red bus\tएक नीली बस")
	request.Training = []string{analysistest.File(t, t.TempDir(), "pairs.tsv", rows...)}
	c := mustOpen(t, request)
	pairs, err := c.Nearest(0, 3)
	runtest.Check(t, err)
	var got []string
	for _, pair := range pairs {
		got = append(got, fmt.Sprintf("%d x%d %s = %s", pair.Line, pair.Copies, drawn(pair.Source), drawn(pair.Target)))
	}
	want := []string{"503 x2 [a red bus|found] = एक [नीली|extra] बस", "504 x1 [bus red a|found] = बस", "502 x1 [a red|found] car = एक [लाल|unique] कार"}
	if !slices.Equal(got, want) || pairs[0].Similarity != 100 {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if seen := mustSelect(t, c, Query{Filters: []string{"seen"}}).Sentences; !slices.Equal(seen, []int{0}) {
		t.Errorf("seen: %v", seen)
	}
}

func TestACopyIsFoundThoughAllItsWordsAreCommon(t *testing.T) {
	training := append(slices.Repeat([]string{"b a"}, maxPostings), "a b")
	c := mustOpen(t, texts{Reference: []string{"a b"}, Outputs: [][]string{{"a"}}, Training: training}.request(t))
	if pairs, err := c.Nearest(0, 5); err != nil || len(pairs) != 1 || pairs[0].Line != len(training) {
		t.Errorf("got %+v, %v", pairs, err)
	}
}

func TestIndexFindsJustThePairsThatShareAWord(t *testing.T) {
	sentence := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) word { return word(rapid.IntRange(0, 40).Draw(t, "word")) }), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		index, query := invertedIndex{postings: make([]*postings, 41)}, sentence.Draw(t, "query")
		var got, want []uint32
		for pair, words := range rapid.SliceOfN(sentence, 1, 300).Draw(t, "pairs") {
			index.add(words, len(words))
			if slices.ContainsFunc(words, func(w word) bool { return slices.Contains(query, w) }) {
				want = append(want, uint32(pair))
			}
		}
		for _, found := range index.search(query) {
			got = append(got, found.pair)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("found %v, not %v", got, want)
		}
	})
}

func TestTrainingDataInTheWrongLanguageIsRefused(t *testing.T) {
	request, dir := captions.request(t), t.TempDir()
	request.Training = []string{request.Source}
	expectRefusal(t, request, "not in the reference's script")

	for _, language := range []string{"en", "hi", "mr"} {
		analysistest.File(t, dir, "train."+language, map[bool]string{true: "a red bus", false: "एक लाल बस"}[language == "en"])
	}
	request.Training = []string{dir}
	expectRefusal(t, request, "en-hi, en-mr", "--direction")
	request.Direction = "en-mr"
	if pairs, err := mustOpen(t, request).Nearest(0, 5); err != nil || len(pairs) != 1 {
		t.Errorf("got %+v, %v", pairs, err)
	}
}

func TestARunsTrainingDataIsItsOwnAndMayBeGone(t *testing.T) {
	dir := t.TempDir()
	for name, target := range map[string]string{"base": "एक लाल बस", "new": "एक नीली बस"} {
		data := filepath.Join(dir, "data", name)
		runtest.Check(t, os.MkdirAll(data, 0o777))
		for split, hindi := range map[string]string{"train": target, "dev": "एक लाल बस"} {
			analysistest.File(t, data, split+".en", "a red bus")
			analysistest.File(t, data, split+".hi", hindi)
		}
		analysistest.Run(t, dir, name, nil, "data.path="+data, "directions=en-hi")
	}
	request := Request{Systems: []string{"base", "new"}, RunsDir: dir}
	pairs, err := mustOpen(t, request).Nearest(0, 5)
	if err != nil || len(pairs) != 2 || !strings.HasSuffix(pairs[1].Origin(), "line 1, only for B") {
		t.Fatalf("got %+v, %v", pairs, err)
	}

	changed := analysistest.File(t, filepath.Join(dir, "data", "new"), "train.hi", "कुछ और")
	c := mustOpen(t, request)
	if _, err := c.Nearest(0, 5); err == nil || !strings.Contains(strings.Join(c.Notices, ""), filepath.Dir(changed)) {
		t.Errorf("changed data gives %v and %q", err, c.Notices)
	}
}
