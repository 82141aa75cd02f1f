package table_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table"
	"anuvad/experiments/table/tabletest"
)

var hindi = corpus.Direction{From: "en", To: "hi"}

// widths is an experiment of four English-Hindi runs. The second is best on dev and the third on
// test; the fourth writes what the first does.
func widths(t *testing.T) run.Group {
	group := runtest.Create(t, tabletest.Isolate(t), "widths", "vg-paper", "model.width=32,64,128,256")
	for i, wrong := range [][2]float64{{0.5, 0.5}, {0.1, 0.3}, {0.8, 0.1}, {0.5, 0.5}} {
		tabletest.Finish(t, group.Runs[i], wrong[0], wrong[1])
	}
	return group
}

func build(t *testing.T, request table.Request, groups ...run.Group) *table.Table {
	t.Helper()
	for _, group := range groups {
		request.Names = append(request.Names, group.Dir)
	}
	built, err := new(table.Scores).Build(request, time.Hour)
	runtest.Check(t, err)
	return built
}

func scoreOf(t *testing.T, r run.Run, split string, scorer metrics.Scorer) float64 {
	t.Helper()
	text, err := r.ReadSplit(split, hindi)
	runtest.Check(t, err)
	score, err := scorer.Score(text.Output, text.References...)
	runtest.Check(t, err)
	return score
}

func marks(built *table.Table) (marks []string) {
	for _, entry := range built.Sheet(table.Score, false).Rows[0].Entries {
		marks = append(marks, entry.Marks)
	}
	return marks
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestBestOnDevIsMarkedOnEverySplitAndMetric(t *testing.T) {
	group := widths(t)
	for split, want := range map[string][]string{"dev": {"°", "↑*", "↓", "="}, "test": {"°", "↑*", "↑", "="}} {
		for _, metric := range metrics.All() {
			scorer := metrics.Scorer{Metric: metric}
			built := build(t, table.Request{Split: split, Scorer: scorer}, group)
			if got := marks(built); !slices.Equal(got, want) {
				t.Errorf("%s on %s is marked %q, want %q", metric, split, got, want)
			}
			for i, cell := range built.Rows[0].Cells {
				if want := scoreOf(t, group.Runs[i].Run, split, scorer); cell.Score != want {
					t.Errorf("%s of %s on %s = %v, want %v", metric, cell.System, split, cell.Score, want)
				}
			}
		}
	}
}

func TestShortViewGivesTheTestScoreOfTheBestOnDev(t *testing.T) {
	group := widths(t)
	entries := build(t, table.Request{BestOnly: true}, group).Sheet(table.Score, false).Rows[0].Entries
	best := group.Runs[1].Run
	if entries[0].Text != "model.width=64" || *entries[1].Number != scoreOf(t, best, "dev", metrics.Scorer{}) ||
		*entries[2].Number != scoreOf(t, best, "test", metrics.Scorer{}) {
		t.Errorf("got %s, %s, %s", entries[0].Text, entries[1].Text, entries[2].Text)
	}
}

func TestWATStyleSetsTheDandaApart(t *testing.T) {
	group := runtest.Create(t, tabletest.Isolate(t), "one", "vg-two-phase")
	r := group.Runs[1].Run
	runtest.Check(t, r.WriteSplit("test", hindi, run.Split{
		Source: []string{"a man is on a horse"}, References: [][]string{{"एक आदमी घोड़े पर है ।"}}, Output: []string{"एक आदमी घोड़े पर है।"},
	}))
	built, err := new(table.Scores).Build(table.Request{Names: []string{r.Dir}, Split: "test"}, time.Hour)
	runtest.Check(t, err)
	expect(t, strings.Join(strings.Fields(built.Sheet(table.Score, true).Export("text", 0)), " "), "WAT-style length ratio", "[42.11] 100.0 0.83")
}

func TestChoicesAreHonouredOrRefusedByName(t *testing.T) {
	group := widths(t)
	for _, name := range []string{"64", "model.width=64"} {
		if got := marks(build(t, table.Request{Baselines: []string{name}}, group)); !slices.Equal(got, []string{"↓", "°*", "↓", "↓"}) {
			t.Errorf("against %s: %q", name, got)
		}
	}
	for want, request := range map[string]table.Request{
		`"48" is not in the table; it has "model.width=32"`: {Baselines: []string{"48"}},
		`no split called "tset"; it has dev, test`:          {Split: "tset"},
	} {
		request.Names = []string{group.Dir}
		if _, err := new(table.Scores).Build(request, time.Hour); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %s", err, want)
		}
	}
}

func TestSeedsGiveMeanAndSpread(t *testing.T) {
	group := runtest.Create(t, tabletest.Isolate(t), "seeds", "vg-paper", "seed=1,2,3")
	tabletest.Finish(t, group.Runs[0], 0.2, 0.2)
	tabletest.Finish(t, group.Runs[1], 0.4, 0.4)
	a, b := scoreOf(t, group.Runs[0].Run, "dev", metrics.Scorer{}), scoreOf(t, group.Runs[1].Run, "dev", metrics.Scorer{})
	built := build(t, table.Request{}, group)
	cell := built.Rows[0].Cells[0]
	if len(built.Columns) != 1 || cell.Score != (a+b)/2 || math.Abs(cell.Spread-math.Abs(a-b)/math.Sqrt2) > 1e-9 {
		t.Errorf("%v ± %v from %v and %v", cell.Score, cell.Spread, a, b)
	}
	expect(t, built.Sheet(table.Score, false).Export("text", 0), "±", "(2/3)", "Some runs have no score yet")
}

func TestSingleRunsJoinOnlyWhenTheyAreOneSystem(t *testing.T) {
	dir := tabletest.Isolate(t)
	var groups []run.Group
	for _, sets := range [][]string{{"seed=1"}, {"seed=2"}, {"directions=en-ml"}, {"seed=3", "model.dropout=0.3"}, {"seed=1"}} {
		groups = append(groups, runtest.Create(t, dir, "", "vg-paper", sets...))
	}
	built := build(t, table.Request{Baselines: []string{"vg-paper-2"}}, append(groups, groups[0])...)
	var names []string
	for _, column := range built.Columns {
		names = append(names, column.Name)
	}
	if !slices.Equal(names, []string{"vg-paper +2", "vg-paper-4", "vg-paper-5"}) || len(built.Rows) != 2 || len(built.Rows[0].Cells[0].Runs) != 2 {
		t.Errorf("columns %q in %d rows", names, len(built.Rows))
	}
}

func TestRunsThatHoldOutOtherSentencesAreNotSeedsOfOneSystem(t *testing.T) {
	dir, data := tabletest.Isolate(t), filepath.Join(t.TempDir(), "pairs.tsv")
	runtest.Check(t, os.WriteFile(data, []byte("a\tक\nb\tख\nc\tग\n"), 0o666))
	var groups []run.Group
	for _, sets := range [][]string{{"seed=1"}, {"seed=2"}, {"seed=3", "data.hold_out.seed=7"}} {
		groups = append(groups, runtest.Create(t, dir, "", "vg-paper", append(sets, "data.path="+data)...))
	}
	if columns := build(t, table.Request{}, groups...).Columns; len(columns) != 2 || columns[0].Name != "vg-paper +1" {
		t.Errorf("columns %v", columns)
	}
}

func TestRunsWithOtherTagsAreNotSeedsOfOneSystem(t *testing.T) {
	dir, data := tabletest.Isolate(t), t.TempDir()
	for name, content := range map[string]string{
		"vg-train.txt": "1\t0\t0\t9\t9\ta red ball\tलाल गेंद\n",
		"vg-dev.txt":   "2\t0\t0\t9\t9\ta blue box\tनीला डिब्बा\n",
		"detr.tags":    "1\tball\n2\tbox\n",
		"rcnn.tags":    "1\tapple\n2\tbook\n",
	} {
		runtest.Check(t, os.WriteFile(filepath.Join(data, name), []byte(content), 0o666))
	}
	var groups []run.Group
	for seed, tags := range []string{"detr.tags", "detr.tags", "rcnn.tags"} {
		groups = append(groups, runtest.Create(t, dir, "", "vg-paper",
			fmt.Sprint("seed=", seed+1), "model.object_tags=input", "data.path="+data, "data.tags="+filepath.Join(data, tags)))
	}
	if columns := build(t, table.Request{}, groups...).Columns; len(columns) != 2*(1+len(run.ControlNames)) || columns[0].Name != "vg-paper +1" {
		t.Errorf("columns %v", columns)
	}
}

func TestScoreOfAFailedRunSaysSo(t *testing.T) {
	group := runtest.Create(t, tabletest.Isolate(t), "seeds", "vg-paper", "seed=1,2")
	tabletest.Finish(t, group.Runs[0], 0.2, 0.2)
	tabletest.Finish(t, group.Runs[1], 0.9, 0.9)
	runtest.Check(t, group.Runs[1].Mark(run.Failed, "the loss is not a number"))
	expect(t, build(t, table.Request{}, group).Sheet(table.Score, false).Export("markdown", 0),
		"seeds/seed-2 is scored at its best checkpoint, but failed: the loss is not a number")
}

func TestUnfinishedCellsSayWhy(t *testing.T) {
	group := runtest.Create(t, tabletest.Isolate(t), "mixed", "vg-paper", "model.width=32,64,128,256,512")
	tabletest.Finish(t, group.Runs[0], 0.7, 0.7)
	job := runtest.Claim(t, group.Runs[1].Run)
	runtest.Validate(t, job, 1, 99, true)
	runtest.Check(t, job.Finish(run.Stopped, "asked to"))
	runtest.Train(t, group.Runs[2].Run, run.Failed, "out of memory", 12)
	tabletest.Finish(t, group.Runs[3], 0.1, 0.1)
	runtest.Check(t, os.WriteFile(group.Runs[3].OutputPath("dev", hindi), []byte("one line\n"), 0o666))

	built := build(t, table.Request{}, group)
	text := strings.Join(strings.Fields(built.Sheet(table.Score, false).Export("text", 0)), " ")
	expect(t, text, "°* ~99.0 failed error new", "has 1 lines but", "has 40")
	expect(t, strings.Join(built.Describe(built.Rows[0], built.Rows[0].Cells[2]), "\n"), "out of memory")
	for _, request := range []table.Request{{Split: "test"}, {Scorer: metrics.Scorer{Metric: metrics.ChrF}}} {
		if cell := build(t, request, group).Rows[0].Cells[1]; cell.SoFar != nil {
			t.Errorf("dev BLEU stands in for %+v", request)
		}
	}
}

func TestOtherSentencesAreNeitherTestedNorBest(t *testing.T) {
	group := widths(t)
	tabletest.Write(t, group.Runs[2].Run, "dev", hindi, 25, 0)
	if got := marks(build(t, table.Request{}, group)); !slices.Equal(got, []string{"°", "↑*", "?", "="}) {
		t.Errorf("marked %q", got)
	}
}

func TestFaultsOfTheOutputAreCounted(t *testing.T) {
	group := widths(t)
	r := group.Runs[0].Run
	text := tabletest.Write(t, r, "dev", hindi, 10, 0)
	text.Output[0], text.Output[1], text.Output[2] = strings.Repeat("के पास ", 40), "a man in a hat", "ഒരു മനുഷ്യൻ"
	text.Output[3], text.References[0][3] = text.Output[3]+" ल\u095cका", text.Output[3]+" ल\u0921\u093cका"
	runtest.Check(t, r.WriteSplit("dev", hindi, text))
	cell := build(t, table.Request{}, group).Rows[0].Cells[0]
	if cell.Loops != 0.1 || cell.WrongScript != 0.2 || cell.LengthRatio <= 1 || !cell.Troubled() || cell.Unified == nil || *cell.Unified <= cell.Score {
		t.Errorf("%+v", *cell.Summary)
	}
}

func TestScoresAreCachedButNeverStale(t *testing.T) {
	group := widths(t)
	request, r := table.Request{Names: []string{group.Dir}}, group.Runs[1].Run
	var watching table.Scores
	check := func(scores *table.Scores, allowed time.Duration, unscored int) {
		t.Helper()
		built, err := scores.Build(request, allowed)
		runtest.Check(t, err)
		if built.Unscored != unscored {
			t.Fatalf("%d outputs are unscored, want %d", built.Unscored, unscored)
		}
		if unscored == 0 && built.Rows[0].Cells[1].Score != scoreOf(t, r, "dev", metrics.Scorer{}) {
			t.Fatalf("the score %v is stale", built.Rows[0].Cells[1].Score)
		}
	}
	check(&watching, -time.Hour, 4)
	check(&watching, time.Hour, 0)
	check(new(table.Scores), -time.Hour, 0)

	// An edit in place that keeps the file's size and its time of change.
	for _, path := range []string{r.OutputPath("dev", hindi), r.ReferencePaths("dev", hindi)[0]} {
		before, err := os.Stat(path)
		runtest.Check(t, err)
		content, err := os.ReadFile(path)
		runtest.Check(t, err)
		runtest.Check(t, os.WriteFile(path, []byte(strings.Replace(string(content), "क", "ह", 20)), 0o666))
		runtest.Check(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
		check(new(table.Scores), -time.Hour, 1)
		check(&watching, time.Hour, 0)
	}

	cached, err := filepath.Glob(filepath.Join(os.Getenv("XDG_CACHE_HOME"), "anuvad", "scores", "*"))
	runtest.Check(t, err)
	for _, path := range cached {
		content, err := os.ReadFile(path)
		runtest.Check(t, err)
		content[3]++
		runtest.Check(t, os.WriteFile(path, content, 0o666))
	}
	check(new(table.Scores), -time.Hour, 4)
	t.Setenv("XDG_CACHE_HOME", r.RecipePath()) // not a folder, so nothing can be kept
	check(new(table.Scores), time.Hour, 0)
}
