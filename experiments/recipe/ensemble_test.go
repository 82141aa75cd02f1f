package recipe

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
)

const searchedAndJoined = `
[[phase]]
name = "trained"
[[phase]]
name = "searched"
kind = "decode"
decode.length_penalty = [0.5, 2]
[[phase]]
name = "together"
kind = "ensemble"
from = "trained"
`

func TestPhasesThatTrainNothingShareTheTrainings(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "joined.toml"), searchedAndJoined)
	plan, err := Expand(Request{Recipe: file, Sets: []string{"seed=1,2"}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, run := range plan.Runs {
		got = append(got, fmt.Sprint(run.Name, run.Members, run.TrainPairs > 0))
	}
	want := []string{
		"trained_seed-1[] true", "trained_seed-2[] true",
		"searched_length_penalty-0.5_seed-1[../trained_seed-1] false", "searched_length_penalty-0.5_seed-2[../trained_seed-2] false",
		"searched_length_penalty-2_seed-1[../trained_seed-1] false", "searched_length_penalty-2_seed-2[../trained_seed-2] false",
		"together[../trained_seed-1 ../trained_seed-2] false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the runs are\n%s", strings.Join(got, "\n"))
	}
	for sets, want := range map[string]string{
		"phase.together.from=searched":           "starts from searched, which trains nothing",
		"phase.trained.kind=ensemble":            "needs a phase before it",
		"phase.searched.kind=other":              "one of train, decode, ensemble",
		"phase.together.train.max_epochs=1":      "train.max_epochs has no use",
		"teacher.model.width=256":                "set distil",
		"phase.trained.distil=all":               "one of none, only, both",
		"distil=only model.object_tags=input":    "plain text",
		"distil=only teacher.run=" + t.TempDir(): "no run in",
	} {
		_, err := Expand(Request{Recipe: file, Sets: strings.Fields(sets)})
		refused(t, err, want)
	}
}

func TestAStudentLearnsItsTeachersSideInEachDirection(t *testing.T) {
	for distil, want := range map[string]string{"none": `[""]`, "only": `["%s"]`, "both": `["" "%s"]`} {
		plan, err := Expand(Request{Recipe: "scenes", Sets: []string{"directions=en-hi,hi-en", "distil=" + distil}})
		if err != nil {
			t.Fatal(err)
		}
		student := plan.Runs[len(plan.Runs)-1]
		for _, d := range student.Directions {
			var synthetic []string
			for _, source := range student.Split(corpus.Train, d) {
				if synthetic = append(synthetic, source.Synthetic); source.Synthetic != "" && source.TaughtBy != "../teacher_"+d.String() {
					t.Errorf("%s is taught by %s", d, source.TaughtBy)
				}
			}
			if got := fmt.Sprintf("%q", synthetic); got != strings.ReplaceAll(want, "%s", d.To) || student.Split(corpus.Dev, d)[0].Synthetic != "" {
				t.Errorf("distil = %s: the synthetic sides in %s are %s", distil, d, got)
			}
		}
	}
}
