package run_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

var enHi = corpus.Direction{From: "en", To: "hi"}

func find(t *testing.T, dir, name string) run.Group {
	t.Helper()
	group, err := run.Find(dir, name)
	check(t, err)
	return group
}

func listed(t *testing.T, dir string) (names []string) {
	entries, err := run.List(dir)
	check(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func TestNamesAreSafeAndNeverReused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "runs")
	plan, err := recipe.Expand(recipe.Request{Recipe: "scenes"})
	check(t, err)
	for _, name := range []string{"..", "../out", "a/b", ".hidden", "-x", "a\x1b[2J", "a\u202eb", "$(id)", strings.Repeat("a", 201)} {
		_, err := run.Create(dir, name, plan)
		says(t, err, "will not do as a name")
	}
	var creators errgroup.Group
	for _, name := range []string{"", "", "", "हिंदी 1"} {
		creators.Go(func() error { _, err := run.Create(dir, name, plan); return err })
	}
	check(t, creators.Wait())
	check(t, os.Mkdir(filepath.Join(dir, "empty"), 0o777))
	for _, name := range []string{"scenes", "empty"} {
		_, err = run.Create(dir, name, plan)
		equal(t, name+" is in use", errors.Is(err, fs.ErrExist), true)
	}
	equal(t, "runs", slices.Sorted(slices.Values(listed(t, dir))), []string{"scenes", "scenes-2", "scenes-3", "हिंदी 1"})
	left, _ := os.ReadDir(dir)
	equal(t, "folders", len(left), 5)

	got, err := find(t, dir, "scenes").Runs[0].Recipe()
	check(t, err)
	want := plan.Runs[0].Resolved
	want.Created, want.Program, want.Labels.Matrix = got.Created, run.ProgramVersion(), nil
	equal(t, "recipe read back", got, want)
}

func TestAMovedExperimentAnswersWithItsBestRun(t *testing.T) {
	old, dir := t.TempDir(), t.TempDir()
	runtest.Create(t, old, "study", "vg-tag-setups", "setup=target-tag", "data.languages=hi,ml")
	check(t, os.Rename(filepath.Join(old, "study"), filepath.Join(dir, "moved")))
	equal(t, "runs", listed(t, dir), []string{"moved/target-tag_phase1", "moved/target-tag_phase2_en-hi", "moved/target-tag_phase2_en-ml"})
	_, _, err := run.Resolve(dir, "moved", "", "hi")
	says(t, err, "has a checkpoint for en-hi yet")
	runs := find(t, dir, "moved").Runs
	for i, bleu := range []float64{20, 30, 10} {
		runtest.Train(t, runs[i].Run, run.Finished, "", bleu)
	}
	for to, want := range map[string]run.Run{"hi": runs[1].Run, "ml": runs[0].Run} {
		got, _, err := run.Resolve(old, filepath.Join(dir, "moved"), "", to)
		check(t, err)
		equal(t, "best for "+to, got, want)
	}
	_, _, err = run.Resolve(dir, "moved", "hi", "en")
	says(t, err, "did not learn hi-en; it learnt en-hi, en-ml")
	_, _, err = run.Resolve(dir, "moved", "en", "")
	says(t, err, "say which")
	_, err = run.Find(dir, "study")
	says(t, err, "the newest are moved")
	ancestors, err := runs[2].Ancestors()
	check(t, err)
	equal(t, "ancestors", ancestors, []run.Run{runs[0].Run})
}

func TestANewerFormatIsRefused(t *testing.T) {
	r := single(t)
	text, err := os.ReadFile(r.RecipePath())
	check(t, err)
	check(t, os.WriteFile(r.RecipePath(), bytes.Replace(text, []byte("format = 1"), []byte("format = 2"), 1), 0o666))
	_, err = run.Claim(r.Dir)
	says(t, err, "format 2")
	_, _, err = run.Resolve("", r.Dir, "", "")
	says(t, err, "format 2")
}

func TestSplitsKeepTheirLinesUntilABetterCheckpoint(t *testing.T) {
	r := single(t)
	job := runtest.Claim(t, r)
	runtest.Validate(t, job, 1, 10, true)
	lines := []string{"", "a\u2028b", ""}
	split := run.Split{Source: lines, References: [][]string{lines, {"1", "2", "3"}}, Output: []string{"x\ny", "", ""}}
	for _, name := range []string{"a-mine", "test", "dev"} {
		check(t, r.WriteSplit(name, enHi, split))
	}
	equal(t, "splits", r.Splits(), []string{"dev", "test", "a-mine"})
	split.References, split.Output[0] = split.References[:1], "x y"
	check(t, r.WriteSplit("dev", enHi, split))
	got, err := r.ReadSplit("dev", enHi)
	check(t, err)
	equal(t, "split", got, split)
	says(t, r.WriteSplit("../dev", enHi, split), "will not do")
	says(t, r.WriteSplit("dev", enHi, run.Split{Source: lines}), "0 lines stand against 3")
	_, err = r.ReadSplit("dev", enHi.Reverse())
	says(t, err, "it has dev [en-hi]")

	runtest.Validate(t, job, 2, 20, true)
	check(t, job.Finish(run.Finished, ""))
	equal(t, "splits", r.Splits(), nil)
	_, err = os.Stat(filepath.Join(r.Dir, "superseded", "a-mine-step-10", "en-hi.output.txt"))
	check(t, err)
}

func TestResumeAppliesAChangeOrRefusesIt(t *testing.T) {
	dir := t.TempDir()
	runs := runtest.Create(t, dir, "x", "vg-two-phase").Runs
	for _, entry := range runs {
		runtest.Train(t, entry.Run, run.Finished, "", 10)
		check(t, entry.WriteSplit("dev", enHi, run.Split{}))
	}
	for set, want := range map[string]string{
		"model.width=64":             "model.width cannot change",
		"directions=hi-en":           "directions cannot change",
		"train.epochs=3":             "unknown key train.epochs",
		"decode.beam=0":              "decode.beam = 0",
		"decode.beam=2,3":            "whole number",
		"phase.phase3.decode.beam=2": "no phase",
		"train.learning_rate=0.1":    "has finished, so train.learning_rate would change nothing",
		"train.max_epochs=200":       "x/phase2 has started from this run",
	} {
		_, err := find(t, dir, "x").Apply([]string{set})
		says(t, err, want)
	}
	changes, err := find(t, dir, "x").Apply([]string{"model.width=128", "phase.phase2.train.patience=9", "train.patience=5"})
	check(t, err)
	equal(t, "changes", changes, map[string][]recipe.Difference{"x/phase2": {{Key: "train.patience", A: "5", B: "9"}}})
	equal(t, "states", []run.State{runs[0].Run.Status().State, runs[1].Run.Status().State}, []run.State{run.Finished, run.Stopped})
	differences, err := run.Diff(runs[0].Run, runs[1].Run)
	check(t, err)
	says(t, differences, "{train.patience 5 9}")

	_, err = find(t, dir, "x").Apply([]string{"train.stop_on=bleu"})
	says(t, err, "train.stop_on cannot change")
	changes, err = find(t, dir, "x").Apply([]string{"train.max_epochs=3"})
	check(t, err)
	equal(t, "what is left", changes, map[string][]recipe.Difference{"x/phase2": {{Key: "train.max_epochs", A: "100", B: "3"}}})

	_, err = find(t, dir, "x").Apply([]string{"decode.beam=4"})
	check(t, err)
	equal(t, "outputs of the old search", runs[0].Splits(), nil)
}

func TestDataMayMoveButNotChange(t *testing.T) {
	dir := t.TempDir()
	old, moved := filepath.Join(dir, "old"), filepath.Join(dir, "moved")
	check(t, os.Mkdir(old, 0o777))
	for _, name := range []string{"train.en", "train.hi", "dev.en", "dev.hi"} {
		check(t, os.WriteFile(filepath.Join(old, name), []byte(name+"\n"), 0o666))
	}
	runtest.Create(t, dir, "x", "vg-paper", "data.path="+old)
	check(t, os.Rename(old, moved))
	_, err := find(t, dir, "x").Apply(nil)
	says(t, err, "data.path")
	_, err = find(t, dir, "x").Apply([]string{"data.path=" + moved})
	check(t, err)
	check(t, os.WriteFile(filepath.Join(moved, "dev.hi"), []byte("other\n"), 0o666))
	_, err = find(t, dir, "x").Apply(nil)
	says(t, err, filepath.Join(moved, "dev.hi"))
}

func TestAClonesParentCannotBeDeleted(t *testing.T) {
	dir := t.TempDir()
	study := runtest.Create(t, dir, "study", "vg-two-phase")
	second := study.Runs[1]
	_, err := recipe.Expand(recipe.Request{Recipe: second.RecipePath(), Sets: []string{"model.width=64"}})
	says(t, err, "fixed by phase1")
	clone := runtest.Create(t, dir, "clone", second.RecipePath(), "train.patience=2")
	differences, err := run.Diff(second.Run, clone.Runs[0].Run)
	check(t, err)
	equal(t, "differences", differences, []recipe.Difference{{Key: "train.patience", A: "5", B: "2"}, {Key: "parent", A: "../phase1", B: "../study/phase1"}})

	says(t, study.Delete(), "clone continues study/phase1")
	job := runtest.Claim(t, clone.Runs[0].Run)
	says(t, clone.Delete(), "stop it first")
	check(t, job.Finish(run.Stopped, ""))
	check(t, errors.Join(clone.Delete(), study.Delete()))
	left, _ := os.ReadDir(dir)
	equal(t, "folders", len(left), 0)
}

func TestAUsersFolderIsNotARun(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "notes"), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, "notes", "recipe.toml"), []byte("seed = 1\n"), 0o666))
	equal(t, "runs", listed(t, dir), nil)
}

func TestATunedRunKeepsItsRecordOfThePretrainedModel(t *testing.T) {
	for tune, refuses := range map[string]bool{"all": true, "lora": false} {
		group := runtest.Create(t, t.TempDir(), "x", "mbart-text", "model.tune="+tune)
		_, err := group.Apply([]string{"model.pretrained=moved/once"})
		check(t, err)
		check(t, os.WriteFile(group.Runs[0].LatestPath(), nil, 0o600))
		if _, err = group.Apply([]string{"model.pretrained=moved/twice"}); refuses {
			says(t, err, "model.pretrained cannot change")
		} else {
			check(t, err)
		}
		_, err = group.Apply([]string{"data.tags=/nope.tsv"})
		says(t, err, "data.tags says where")
	}
}
