package analysis

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

var enHi = corpus.Direction{From: "en", To: "hi"}

func expectRefusal(t *testing.T, request Request, says ...string) {
	t.Helper()
	_, err := Open(t.Context(), request)
	for _, want := range says {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, without %q", request.Systems, err, want)
		}
	}
}

func TestRunsAndFilesTogether(t *testing.T) {
	dir := t.TempDir()
	base := analysistest.Run(t, dir, "base", nil)
	analysistest.Run(t, dir, "new", analysistest.Errors{7: "कुछ नहीं"})
	request := Request{Systems: []string{"base", "new"}, RunsDir: dir}
	if _, err := Open(t.Context(), request); !errors.As(err, &DirectionError{}) {
		t.Errorf("three directions and none named gives %v", err)
	}

	request.Direction, request.Split = "en-hi", "test"
	c := mustOpen(t, request)
	if s := mustSelect(t, c, Query{}); s.Sentences[0] != 6 || *s.Sentence(6).Gain > -80 || c.Title() != "test en-hi" {
		t.Errorf("%s opens on sentence %d", c.Title(), s.Sentences[0])
	}
	if len(c.Directions) != 3 || !slices.Contains(c.Splits, "dev") || c.training == nil || !strings.Contains(c.Notices[0], "generated") {
		t.Errorf("directions %v, splits %v, notices %v", c.Directions, c.Splits, c.Notices)
	}

	request.Systems = []string{"base", base.OutputPath("test", enHi), "base"}
	c = mustOpen(t, request)
	if names := c.Names(); names[0] == names[2] || len(c.Splits) != 0 || c.Systems[1].BLEU() < 99.9 {
		t.Errorf("names %v, splits %v, BLEU %v", names, c.Splits, c.Systems[1].BLEU())
	}
}

func TestRunsThatDifferAreRefused(t *testing.T) {
	dir := t.TempDir()
	base, other := analysistest.Run(t, dir, "base", nil), analysistest.Run(t, dir, "other", nil)
	request := Request{Systems: []string{"base", "other"}, RunsDir: dir, Direction: "en-hi"}
	rewrite := func(edit func(*run.Split)) {
		split, err := base.ReadSplit("dev", enHi)
		runtest.Check(t, err)
		edit(&split)
		runtest.Check(t, other.WriteSplit("dev", enHi, split))
	}
	rewrite(func(s *run.Split) { s.Source[4], s.Source[9] = s.Source[9], s.Source[4] })
	expectRefusal(t, request, "the sources differ", "line 5 ", other.SourcePath("dev", enHi))
	rewrite(func(s *run.Split) { s.References[0][99] += " है" })
	expectRefusal(t, request, "the references differ", "line 100 ")
	rewrite(func(s *run.Split) {
		s.Source, s.References[0], s.Output = s.Source[:60], s.References[0][:60], s.Output[:60]
	})
	expectRefusal(t, request, "the sources differ", "100", "60")

	request.Systems, request.Reference = []string{"base"}, base.ReferencePaths("test", enHi)[0]
	expectRefusal(t, request, "the references differ")
}

func TestOtherRefusals(t *testing.T) {
	dir := t.TempDir()
	analysistest.Run(t, dir, "base", nil)
	runtest.Create(t, dir, "fresh", "scenes")
	two, three := analysistest.File(t, dir, "two", "a", "b"), analysistest.File(t, dir, "three", "a", "", "c")
	expectRefusal(t, Request{Systems: []string{two}, Reference: three}, "has 2 lines", "has 3")
	expectRefusal(t, Request{Systems: []string{two}}, "--ref")
	expectRefusal(t, Request{Systems: []string{os.DevNull}, Reference: two}, "is empty")
	expectRefusal(t, Request{Systems: []string{"bas"}, RunsDir: dir}, "no file bas", "base")
	expectRefusal(t, Request{Systems: []string{"fresh"}, RunsDir: dir, Direction: "en-hi"}, "no output yet")
	expectRefusal(t, Request{Systems: []string{"base"}, RunsDir: dir, Direction: "hi-en"}, "it learnt")
	expectRefusal(t, Request{Systems: []string{"base"}, RunsDir: dir, Direction: "en-hi", Split: "news"}, "it has dev")
	expectRefusal(t, Request{Systems: slices.Repeat([]string{two}, MaxSystems+1), Reference: two}, "1 to 26")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, Request{Systems: []string{two}, Reference: two}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Open gives %v", err)
	}
}

func TestOutputsWithoutReferencesAreComparedWithEachOther(t *testing.T) {
	dir := t.TempDir()
	for name, output := range map[string]string{"base": "एक लाल बस", "new": "एक नीली बस"} {
		r := analysistest.Run(t, dir, name, nil)
		runtest.Check(t, r.WriteSplit("news", enHi, run.Split{Source: []string{"a red bus"}, Output: []string{output}}))
	}
	c := mustOpen(t, Request{Systems: []string{"base", "new"}, RunsDir: dir, Direction: "en-hi", Split: "news"})
	s := mustSelect(t, c, Query{})
	sentence := s.Sentence(0)
	if got := drawn(sentence.Outputs[1].Text); got != "एक [नीली|unique] बस" || sentence.Gain != nil || s.Order.Name != "line" {
		t.Errorf("got %s, sorted by %s", got, s.Order.Name)
	}
	if tables := c.Summarise(s.Pair).Tables(); tables != nil {
		t.Errorf("there are summaries: %v", tables)
	}
}
