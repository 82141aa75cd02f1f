package schedule

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// twoChains is an experiment of two first phases, each followed by a second: runs 0 and 1, and runs 2 and 3.
func (m machine) twoChains(name string) run.Group {
	return m.create(name, "vg-tag-setups", "data.languages=hi", "setup=no-tag,target-tag")
}

func names(runs ...run.Entry) []string {
	var names []string
	for _, entry := range runs {
		names = append(names, filepath.Base(entry.Dir))
	}
	return names
}

func TestFirstPhasesStartFirst(t *testing.T) {
	m := newMachine(t, 1, 0)
	g := m.twoChains("chains")
	m.resume(g, Options{}, 4)
	m.await(g, "finished finished finished finished")
	if got, want := m.started(), names(g.Runs[0], g.Runs[2], g.Runs[1], g.Runs[3]); !slices.Equal(got, want) {
		t.Errorf("started %v, want %v", got, want)
	}
}

func TestALaterPhaseWaitsThoughCoresAreFree(t *testing.T) {
	m := newMachine(t, 4, 0)
	g := m.twoChains("chains")
	m.tell(hold, g.Runs[0])
	m.resume(g, Options{}, 4)
	m.stays(g, "running queued finished finished")
	m.untell(hold, g.Runs[0])
	m.await(g, "finished finished finished finished")
}

func TestAFailedCellStopsOnlyItsOwnChainAndResumeDoesWhatIsMissing(t *testing.T) {
	m := newMachine(t, 1, 0)
	g := m.twoChains("chains")
	m.tell(fail, g.Runs[0])
	m.resume(g, Options{}, 4)
	if g = m.follow(g); states(g) != "failed stopped finished finished" {
		t.Fatal(states(g))
	}
	if reason := g.Runs[1].Status.Reason; !strings.Contains(reason, names(g.Runs[0])[0]) {
		t.Errorf("the reason does not name the failed phase: %s", reason)
	}
	if _, err := Resume(t.Context(), only(t, g.Runs[1]), nil, Options{}); err == nil || !strings.Contains(err.Error(), "must finish first") {
		t.Errorf("resuming a phase before its parent gave %v", err)
	}
	m.untell(fail, g.Runs[0])
	m.resume(g, Options{}, 2)
	m.await(g, "finished finished finished finished")
	m.resume(g, Options{}, 0)
	if got, want := m.started()[3:], names(g.Runs[:2]...); !slices.Equal(got, want) {
		t.Errorf("resuming started %v, want %v", got, want)
	}
}

func TestCoresAreCountedByThreadsAndSharedBetweenQueues(t *testing.T) {
	m := newMachine(t, 5, 0)
	first := m.create("first", "scenes", "seed=1,2,3", "train.threads=2")
	second := m.create("second", "scenes", "seed=1,2", "train.threads=2")
	single := m.create("single", "scenes", "train.threads=4")
	m.tell(hold, slices.Concat(first.Runs, second.Runs, single.Runs)...)
	m.resume(first, Options{}, 3)
	m.stays(first, "running running queued")
	m.resume(second, Options{}, 2)
	m.stays(second, "queued queued")

	m.resume(single, Options{}, 1)
	m.await(single, "running")
	m.stop(single)

	// The first queue has waited longest; then it is the second's turn.
	m.untell(hold, first.Runs[0])
	m.await(first, "finished running running")
	m.untell(hold, first.Runs[1])
	m.stays(second, "running queued")
}

func TestGPUsAreSharedByTheirRealNumbers(t *testing.T) {
	m := newMachine(t, 1, 2)
	first, second := m.create("first", "scenes", "seed=1,2,3"), m.create("second", "scenes", "seed=1,2")
	m.tell(hold, slices.Concat(first.Runs, second.Runs)...)
	t.Setenv("CUDA_VISIBLE_DEVICES", "3,5")
	m.resume(first, Options{}, 3)
	first = m.stays(first, "running running queued")
	t.Setenv("CUDA_VISIBLE_DEVICES", "5,6")
	m.resume(second, Options{Device: "cuda"}, 2)
	second = m.stays(second, "running queued")
	got := []string{first.Runs[0].Status.Device, first.Runs[1].Status.Device, second.Runs[0].Status.Device}
	if want := []string{"cuda:0", "cuda:1", "cuda:1"}; !slices.Equal(got, want) {
		t.Errorf("devices are %v, want %v", got, want)
	}
}

func TestStopWithdrawsQueuedRunsAndAWorkingQueueTakesResumedOnes(t *testing.T) {
	m := newMachine(t, 1, 0)
	g := m.create("seeds", "scenes", "seed=1,2,3")
	m.tell(hold, g.Runs...)
	m.resume(g, Options{}, 3)
	m.await(g, "running queued queued")
	m.stop(only(t, g.Runs[1]))
	m.stop(only(t, g.Runs[0]))
	m.await(g, "stopped stopped running")
	m.resume(g, Options{}, 2)
	m.stays(g, "queued queued running")
	m.stop(g)
	m.stays(g, "stopped stopped stopped")
	m.untell(hold, g.Runs...)
	m.resume(g, Options{}, 3)
	m.await(g, "finished finished finished")
}

func TestAnEngineThatDiesLeavesItsReason(t *testing.T) {
	m := newMachine(t, 1, 0)
	g := m.create("seeds", "scenes", "seed=1,2,3")
	m.tell(crash, g.Runs[0])
	m.tell(hold, g.Runs[1])
	m.resume(g, Options{}, 3)
	g = m.await(g, "failed running queued")
	runtest.Check(t, syscall.Kill(g.Runs[1].Status.PID, syscall.SIGKILL))
	g = m.await(g, "failed failed finished")
	for i, want := range []string{"libtorch.so: cannot open", "killed"} {
		if reason := g.Runs[i].Status.Reason; !strings.Contains(reason, want) {
			t.Errorf("the reason is %q, want it to say %q", reason, want)
		}
	}
}

func TestOptionsThatCannotWorkAreRefusedBeforeAFolderIsMade(t *testing.T) {
	m := newMachine(t, 1, 0)
	plan, err := recipe.Expand(recipe.Request{Recipe: "scenes"})
	runtest.Check(t, err)
	for _, c := range []struct {
		gpus    string
		options Options
		want    string
	}{
		{"0", Options{Device: "cuda"}, "CUDA sees no GPU"},
		{"2", Options{Device: "cuda:2"}, "the last visible GPU is cuda:1"},
		{"0", Options{Device: "gpu"}, "not a device"},
		{"0", Options{Sbatch: []string{"--time=5"}}, "needs --slurm"},
		{"0", Options{Slurm: true, Sbatch: []string{"other.sh"}}, "one whole option"},
		{"0", Options{Slurm: true, Device: "cuda:1"}, "Slurm chooses"},
	} {
		t.Setenv("FAKE_GPUS", c.gpus)
		if _, err := Train(t.Context(), m.runsDir, "", plan, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v, want %q", c.options, err, c.want)
		}
	}
	if made, _ := os.ReadDir(m.runsDir); len(made) > 0 {
		t.Errorf("%s was made", made[0].Name())
	}
}

func TestACellResumesAsItsExperimentWasStarted(t *testing.T) {
	m := newMachine(t, 1, 1)
	g := m.create("seeds", "scenes", "seed=1,2")
	m.resume(g, Options{Device: "cpu"}, 2)
	if options, err := LastOptions(only(t, g.Runs[1])); err != nil || options.Device != "cpu" {
		t.Errorf("got %+v, %v", options, err)
	}
}

func TestExistingWantsTheVerySameRecipe(t *testing.T) {
	dir := t.TempDir()
	runtest.Create(t, dir, "mine", "scenes", "seed=1,2")
	for _, c := range []struct {
		name, set string
		want      bool
	}{{"", "seed=1,2", true}, {"mine", "seed=1,2", true}, {"other", "seed=1,2", false}, {"", "seed=1,3", false}, {"", "seed=1", false}} {
		plan, err := recipe.Expand(recipe.Request{Recipe: "scenes", Sets: []string{c.set}})
		runtest.Check(t, err)
		if _, found := Existing(dir, c.name, plan); found != c.want {
			t.Errorf("name %q with %s: found is %v", c.name, c.set, found)
		}
	}
}

func TestEndingTheQueueItself(t *testing.T) {
	m := newMachine(t, 1, 0)
	g := m.create("seeds", "scenes", "seed=1,2")
	m.tell(hold, g.Runs...)
	signalQueue := func(signal syscall.Signal) {
		queue, err := syscall.Getpgid(m.await(g, "running queued").Runs[0].Status.PID)
		runtest.Check(t, err)
		runtest.Check(t, syscall.Kill(queue, signal))
	}
	m.resume(g, Options{}, 2)
	signalQueue(syscall.SIGTERM)
	m.stays(g, "stopped stopped")

	m.resume(g, Options{}, 2)
	signalQueue(syscall.SIGKILL)
	m.await(g, "running dead")
	m.resume(g, Options{}, 1)
	m.stays(g, "running queued") // the orphaned engine still holds its core
	m.untell(hold, g.Runs...)
	m.await(g, "finished finished")
}

func TestARunWaitsForEveryHelper(t *testing.T) {
	m := newMachine(t, 4, 0)
	g := m.create("helped", "mbart-tags-synthetic", "data.corpora.captions.monolingual=", "synthesiser.train.threads=1", "translator.train.threads=1")
	m.tell(fail, g.Runs[1])
	m.resume(g, Options{}, 3)
	g = m.await(g, "finished failed stopped")
	m.untell(fail, g.Runs[1])
	m.resume(m.follow(g), Options{}, 2)
	m.await(g, "finished finished finished")
}
