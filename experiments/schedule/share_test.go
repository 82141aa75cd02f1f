package schedule

import (
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

var transformerBase = []string{"model.layers=6", "model.width=512", "model.feed_forward=2048"}

func devices(runs ...run.Entry) string {
	var devices []string
	for _, entry := range runs {
		devices = append(devices, entry.Status.Device)
	}
	return strings.Join(devices, " ")
}

// held starts an experiment whose runs go on until they are told otherwise.
func (m machine) held(name string, options Options, sets ...string) run.Group {
	g := m.create(name, "vg-paper", sets...)
	m.tell(hold, g.Runs...)
	m.resume(g, options, len(g.Runs))
	return g
}

func TestWhichRunsAreSmall(t *testing.T) {
	for _, c := range []struct {
		recipe string
		sets   []string
		want   bool
	}{
		{"vg-paper", nil, true},
		{"vg-paper", []string{"vocabulary.size=32000"}, true},
		{"vg-paper", []string{"train.batch_sentences=2048"}, false},
		{"vg-paper", transformerBase, false},
	} {
		resolved, err := runtest.Create(t, t.TempDir(), "run", c.recipe, c.sets...).Runs[0].Recipe()
		runtest.Check(t, err)
		if got := demandOf(resolved.Settings).small; got != c.want {
			t.Errorf("%s with %v: small is %v", c.recipe, c.sets, got)
		}
	}
	for _, kind := range []string{"mbart", "captioner"} {
		if demandOf(recipe.Settings{Model: recipe.Model{Kind: kind}}).small {
			t.Errorf("the %s is small", kind)
		}
	}
}

func TestSmallRunsSpreadOverGPUsAndShareThemAsFarAsTheCoresGo(t *testing.T) {
	m := newMachine(t, 4, 2)
	g := m.stays(m.held("small", Options{}, "seed=1,2,3,4,5"), "running running running running queued")
	if got := devices(g.Runs[:4]...); got != "cuda:0 cuda:1 cuda:0 cuda:1" {
		t.Errorf("the devices are %s", got)
	}
	m.untell(hold, g.Runs[3])
	if got := devices(m.await(g, "running running running finished running").Runs[4]); got != "cuda:1" {
		t.Errorf("the last run is on %s", got)
	}
}

func TestAFreeGPUComesBeforeAFreeSeat(t *testing.T) {
	m := newMachine(t, 8, 2)
	first := m.await(m.held("first", Options{Device: "cuda:0"}, "seed=1,2"), "running running")
	m.untell(hold, first.Runs[0])
	m.await(first, "finished running")
	if got := devices(m.await(m.held("single", Options{}), "running").Runs...); got != "cuda:1" {
		t.Errorf("the run is on %s", got)
	}
}

func TestALargeRunTakesAWholeGPUAndIsNotStarved(t *testing.T) {
	m := newMachine(t, 8, 2)
	early := m.await(m.held("early", Options{}, "seed=1,2"), "running running")
	large := m.stays(m.held("large", Options{Device: "cuda:0"}, slices.Concat(transformerBase, []string{"seed=1,2"})...), "queued queued")
	late := m.await(m.held("late", Options{}, "seed=1,2"), "running running")
	if got := devices(late.Runs...); got != "cuda:1 cuda:1" {
		t.Errorf("while a large run waits for cuda:0, small ones start on %s", got)
	}
	m.untell(hold, early.Runs[0])
	m.stays(large, "running queued")
	m.stop(only(t, large.Runs[1]))
	last := m.stays(m.held("last", Options{Device: "cuda:0"}, "seed=1,2"), "queued queued")
	m.untell(hold, large.Runs[0])
	m.await(last, "running running")
}

func TestAVariableSetsHowManyRunsShareAGPU(t *testing.T) {
	m := newMachine(t, 1, 1)
	t.Setenv(seatsVariable, "2")
	m.stays(m.held("small", Options{}, "seed=1,2,3"), "running running queued")
	for _, wrong := range []string{"0", "many"} {
		t.Setenv(seatsVariable, wrong)
		if err := (Options{}).Check(t.Context()); err == nil || !strings.Contains(err.Error(), seatsVariable) {
			t.Errorf("%s gave %v", wrong, err)
		}
	}
}

func TestAWideRunTakesEveryCoreWhateverItsThreads(t *testing.T) {
	cores := pool{slots: make([]slot, 128)}
	for kind, want := range map[string]int{"mbart": 128, "transformer": 16} {
		if got := cores.needs(demandOf(recipe.Settings{Model: recipe.Model{Kind: kind}, Train: recipe.Train{Threads: 16}})); got != want {
			t.Errorf("the %s takes %d cores", kind, got)
		}
	}
}
