package schedule

import (
	"slices"
	"testing"

	"anuvad/experiments/run/runtest"
)

func TestAJobAsksForAGPUOnlyIfTheUserWantsOneAndHasNotAsked(t *testing.T) {
	entry := runtest.Create(t, t.TempDir(), "job", "scenes", "train.threads=3").Runs[0]
	for _, c := range []struct {
		options Options
		want    bool
	}{
		{Options{Device: "cuda"}, true},
		{Options{Device: "cuda", Sbatch: []string{"--gres=gpu:a100:1"}}, false},
		{Options{Device: "cuda", Sbatch: []string{"--gpus-per-node=1"}}, false},
		{Options{Device: "cpu"}, false},
		{Options{}, false},
	} {
		args, err := (&submission{options: c.options}).arguments(entry)
		if err != nil || slices.Contains(args, "--gres=gpu:1") != c.want || !slices.Contains(args, "--cpus-per-task=3") {
			t.Errorf("%+v gave %q, %v", c.options, args, err)
		}
	}
}
