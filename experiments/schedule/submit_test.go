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
	t.Setenv("SBATCH_GRES", "gpu:a100:1")
	if args, err := (&submission{options: Options{Device: "cuda"}}).arguments(entry); err != nil || slices.Contains(args, "--gres=gpu:1") {
		t.Errorf("%q overrides SBATCH_GRES, %v", args, err)
	}
}

func TestOptionsThatWouldHangOrLoseAJobAreRefused(t *testing.T) {
	for _, option := range []string{"--wait", "-W", "--clusters=north", "--cluster=north", "-Mnorth", "--wrap=true", "gpu"} {
		if checkSbatchOption(option) == nil {
			t.Errorf("%s was accepted", option)
		}
	}
	for _, option := range []string{"--wait-all-nodes=1", "--cluster-constraint=fast", "-wnode1", "--mem=16G"} {
		runtest.Check(t, checkSbatchOption(option))
	}
}

func TestSlurmGetsTheUsersVariablesButForThoseThatHideOrAwaitJobs(t *testing.T) {
	for variable, passed := range map[string]bool{
		"SBATCH_ACCOUNT": true, "SBATCH_WAIT_ALL_NODES": true, "SLURM_CLUSTERS": true,
		"SBATCH_WAIT": false, "SQUEUE_STATES": false, "SCANCEL_PARTITION": false,
	} {
		t.Setenv(variable, "1")
		if _, err := slurm(t.Context(), "printenv", variable); (err == nil) != passed {
			t.Errorf("%s gave %v", variable, err)
		}
	}
}
