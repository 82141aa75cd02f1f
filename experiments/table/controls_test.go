package table_test

import (
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table"
	"anuvad/experiments/table/tabletest"
)

// plainAndTagged are two experiments. Shuffling keeps part of the tags' gain, and the run does best with none.
func plainAndTagged(t *testing.T) (plain, tagged run.Group) {
	dir := tabletest.Isolate(t)
	plain = runtest.Create(t, dir, "plain", "vg-paper", "seed=[1,2]")
	tagged = runtest.Create(t, dir, "tagged", "vg-paper", "seed=[1,2]", "model.object_tags=input")
	for seed := range 2 {
		tabletest.Finish(t, plain.Runs[seed], 0.6, 0.6)
		tabletest.Control(t, tagged.Runs[seed], 0.2, 0.4, 0.05)
	}
	return plain, tagged
}

func TestControlsAreTestedAgainstRealTagsAndTheBaselineButAreNeverBest(t *testing.T) {
	plain, tagged := plainAndTagged(t)
	built := build(t, table.Request{}, plain, tagged)
	if got, want := marks(built), []string{"°", "↑*", "↑†", "↑‡"}; !slices.Equal(got, want) {
		t.Errorf("the marks are %q, want %q", got, want)
	}
	split, err := tagged.Runs[0].ReadSplit("dev", hindi)
	runtest.Check(t, err)
	want, err := metrics.Scorer{}.Score(split.Controls[run.Shuffled], split.References...)
	runtest.Check(t, err)
	cells := built.Rows[0].Cells
	if got := cells[2]; got.Score != want || got.AgainstReal.Difference != want-cells[1].Score {
		t.Errorf("shuffled scores %v, %+v against real tags; want %v", got.Score, got.AgainstReal, want)
	}
	if got, want := marks(build(t, table.Request{}, tagged)), []string{"°", "†", "‡", "", "", ""}; !slices.Equal(got, want) {
		t.Errorf("alone, the marks are %q, want %q", got, want)
	}
}

func TestEveryExportHasTheControlsAndHowToReadThem(t *testing.T) {
	plain, tagged := plainAndTagged(t)
	for _, best := range []bool{false, true} {
		built := build(t, table.Request{BestOnly: best, Split: "dev"}, plain, tagged)
		for format, test := range map[string]string{"text": "†", "markdown": "†", "latex": `\dagger`, "csv": "shuffled p against real tags"} {
			text := built.Sheet(table.Score, false).Export(format, 0)
			expect(t, text, test, "survives shuffling did not come from the picture", metrics.BLEU.Format(built.Rows[0].Cells[2].Score)[:2])
		}
	}
}

func TestARunStillTrainingLendsItsControlsNoScore(t *testing.T) {
	group := runtest.Create(t, tabletest.Isolate(t), "early", "vg-paper", "model.object_tags=input")
	runtest.Train(t, group.Runs[0].Run, run.Stopped, "", 30)
	if text := build(t, table.Request{}, group).Sheet(table.Score, false).Export("text", 0); strings.Count(text, "~30.0") != 1 {
		t.Errorf("only real tags have a score so far:\n%s", text)
	}
}

func TestRunsThatWriteTagsAreKeptFromTranslators(t *testing.T) {
	dir := tabletest.Isolate(t)
	writer, plain := runtest.Create(t, dir, "writer", "vg-paper", "model.object_tags=output"), runtest.Create(t, dir, "plain", "vg-paper")
	tabletest.Finish(t, writer.Runs[0], 0, 0)
	tabletest.Finish(t, plain.Runs[0], 0.5, 0.5)
	built := build(t, table.Request{}, writer, plain)
	if len(built.Columns) != 1 || built.Rows[0].Best().System != "plain" {
		t.Errorf("the columns are %+v", built.Columns)
	}
	expect(t, strings.Join(built.Problems, ""), "write tags and not translations: writer")
	expect(t, strings.Join(build(t, table.Request{}, writer).Notices, ""), "not of translations")
}
