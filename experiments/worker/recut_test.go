package worker

import (
	"math/rand/v2"
	"slices"
	"testing"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// planned creates the runs of a request, and starts none.
func planned(t *testing.T, request recipe.Request) run.Group {
	t.Helper()
	plan, err := recipe.Expand(request)
	must(t, err)
	group, err := run.Create(t.TempDir(), "planned", plan)
	must(t, err)
	return group
}

func TestSamplingCutsTheAskedSidesAnewWithinThePositions(t *testing.T) {
	for sides, wantTargets := range map[string]bool{"both": true, "source": false} {
		group := planned(t, recipe.Request{Recipe: "scenes", Sets: []string{"vocabulary.kind=bpe", "train.bpe_dropout=0.3", "train.sampled_sides=" + sides,
			"model.positions=20", "decode.max_pieces=18"}})
		job, all, _ := readyToEncode(t, group.Dir)
		_, _, err := all.gather(t.Context(), job)
		must(t, err)
		chosen, random := rand.New(rand.NewPCG(1, 1)).Perm(all.count)[:200], rand.New(rand.NewPCG(1, 2))
		task, err := all.variation()(chosen, random)
		must(t, err)
		var sources, targets bool
		for i, pair := range task.(recutBatch).pairs {
			usual, err := all.pair(chosen[i])
			must(t, err)
			sources, targets = sources || !slices.Equal(pair.Source, usual.Source), targets || !slices.Equal(pair.Target, usual.Target)
			decode := all.system.vocabulary.Decode
			if _, predicted := task.Size(i); decode(pair.Source) != decode(usual.Source) || decode(pair.Target) != decode(usual.Target) ||
				!all.system.fits(pair.Source, pair.Target) || predicted != len(pair.Target)+1 {
				t.Fatalf("%+v became %+v, with %d predicted", usual, pair, predicted)
			}
		}
		if !sources || targets != wantTargets {
			t.Errorf("%s: sources changed: %t; targets: %t", sides, sources, targets)
		}
	}
}
