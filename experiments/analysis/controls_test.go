package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/analysis"
	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/run/runtest"
)

func TestTheTagsFilterKeepsWhatEitherControlChanged(t *testing.T) {
	dir := t.TempDir()
	analysistest.Tagged(t, dir, "seer")
	analysistest.Run(t, dir, "blind", analysistest.Errors{5: "wrong"}, "data.languages=hi")
	changed := func(systems ...string) (*analysis.Selection, error) {
		c, err := analysis.Open(t.Context(), analysis.Request{RunsDir: dir, Systems: systems, SkipTraining: true})
		if err != nil {
			return nil, err
		}
		return c.Start("", "", analysis.Query{Sort: "line", Filters: []string{"tags"}})
	}
	for _, systems := range [][]string{{"seer"}, {"blind", "seer"}, analysis.WithControls("seer")} {
		s, err := changed(systems...)
		runtest.Check(t, err)
		if tags := s.Sentence(0).ObjectTags; !slices.Equal(s.Sentences, []int{0, 2}) || !slices.Equal(tags, []string{"bat", "cave"}) {
			t.Errorf("%q: the sentences are %v, and the first has the tags %q", systems, s.Sentences, tags)
		}
	}
	for name, want := range map[string]string{"blind": "takes a run that reads object tags", "blind:shuffled": "has no shuffled output"} {
		if _, err := changed(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAMarkStaysWithItsControl(t *testing.T) {
	systems := analysis.WithControls(analysistest.Tagged(t, t.TempDir(), "seer").Dir)
	c, err := analysis.Open(t.Context(), analysis.Request{Systems: systems, SkipTraining: true})
	runtest.Check(t, err)
	runtest.Check(t, c.AddMark(2, 1, "omission", "")) // where all three outputs are the same
	marks, err := c.ReadMarks()
	runtest.Check(t, err)
	if len(marks.All) != 1 || marks.All[0].System != "seer:untagged" || marks.All[0].Outdated {
		t.Errorf("the marks are %+v", marks.All)
	}
}
