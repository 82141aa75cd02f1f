package table_test

import (
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table"
	"anuvad/experiments/table/tabletest"
)

func TestTheUnseenScoreLeavesOutWhatTrainingHad(t *testing.T) {
	const lines, seen = 40, 10
	group := runtest.Create(t, tabletest.Isolate(t), "one", "vg-paper")
	split := tabletest.Write(t, group.Runs[0].Run, corpus.Test, hindi, lines, 0.3)
	want, err := metrics.Scorer{}.Score(split.Output[seen:], split.References[0][seen:])
	runtest.Check(t, err)
	request := table.Request{Split: corpus.Test}
	if unseen := build(t, request, group).Rows[0].Cells[0].Unseen; unseen != nil {
		t.Errorf("a split with no marks has %+v", unseen)
	}
	split.Seen = make([]bool, lines)
	for i := range seen {
		split.Seen[i] = true
	}
	runtest.Check(t, group.Runs[0].WriteSplit(corpus.Test, hindi, split))
	built := build(t, request, group)
	if got := built.Rows[0].Cells[0].Unseen; got == nil || *got != (table.UnseenScore{Score: want, Lines: lines - seen, LeftOut: seen}) {
		t.Fatalf("got %+v, want %g", got, want)
	}
	expect(t, built.Sheet(table.Score, true).Export("markdown", 0), "unseen", metrics.BLEU.Format(want), "10 of 40", "tok:13a", "tok:indic")
}
