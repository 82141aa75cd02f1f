package analysis

import (
	"slices"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func TestStudentsShareACorpusOnlyIfTheyShareATeacher(t *testing.T) {
	dir, in := t.TempDir(), &inputs{direction: enHi}
	for _, name := range []string{"one", "other"} {
		for _, entry := range run.Translators(runtest.Create(t, dir, name, "scenes", "directions=en-hi", "distil=only", "seed=[1,2]").Runs) {
			in.runs = append(in.runs, &entry.Run)
		}
	}
	corpora, err := runCorpora(in)
	if err != nil || len(corpora) != 2 || !slices.Equal(corpora[0].systems, []int{0, 1}) || !slices.Equal(corpora[1].systems, []int{2, 3}) {
		t.Errorf("got %+v, %v", corpora, err)
	}
}
