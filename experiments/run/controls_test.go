package run_test

import (
	"os"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func TestTagsAndControlsComeBackOnTheirLines(t *testing.T) {
	r := single(t)
	tags := rapid.SliceOfN(rapid.SampledFrom([]string{"dog", "traffic light", "##", "गेंद"}), 0, 3)
	rapid.Check(t, func(rt *rapid.T) {
		source := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a bat", "a##b,c"}), 1, 4).Draw(rt, "source")
		split := run.Split{Source: source, Output: source, References: [][]string{}}
		if rapid.Bool().Draw(rt, "tagged") { // or else what the last split left must go
			split.Controls = map[string][]string{run.Shuffled: source, run.Untagged: make([]string, len(source))}
			for range source {
				split.Tags = append(split.Tags, append([]string(nil), tags.Draw(rt, "tags")...))
			}
		}
		check(t, r.WriteSplit("dev", enHi, split))
		got, err := r.ReadSplit("dev", enHi)
		check(t, err)
		equal(t, "split", got, split)
	})
}

func TestTagsAndControlsMustMatchTheSource(t *testing.T) {
	r, lines := single(t), []string{"a", "b"}
	says(t, r.WriteSplit("dev", enHi, run.Split{Source: lines, Output: lines, Tags: [][]string{nil}}), "1 lines of tags")
	says(t, r.WriteSplit("dev", enHi, run.Split{Source: lines, Output: lines, Controls: map[string][]string{"source": lines}}), "no control")
	says(t, r.WriteSplit("dev", enHi, run.Split{Source: lines, Output: lines, Controls: map[string][]string{run.Shuffled: nil}}), "0 shuffled lines")
	check(t, r.WriteSplit("dev", enHi, run.Split{Source: lines, Output: lines, Controls: map[string][]string{run.Shuffled: lines}}))
	check(t, os.WriteFile(r.ControlPath("dev", enHi, run.Shuffled), []byte("a\n"), 0o666))
	_, err := r.ReadSplit("dev", enHi)
	says(t, err, "line for line")
}

func TestARunThatWritesTagsNeverAnswersForTranslators(t *testing.T) {
	group := runtest.Create(t, t.TempDir(), "mixed", "scenes", "data.languages=hi", `model.object_tags=["output","input"]`)
	runtest.Train(t, group.Runs[0].Run, run.Finished, "done", 90)
	best := func() (run.Entry, error) {
		group, err := run.Find("", group.Dir)
		check(t, err)
		return group.Best(corpus.Direction{From: "en", To: "hi"})
	}
	_, err := best()
	says(t, err, "has a checkpoint")
	runtest.Train(t, group.Runs[1].Run, run.Finished, "done", 20)
	entry, err := best()
	check(t, err)
	equal(t, "best", entry.Dir, group.Runs[1].Dir)
}
