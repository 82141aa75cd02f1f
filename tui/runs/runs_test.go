package runs

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"anuvad/experiments/hub"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

// unstarted creates and changes runs as the real jobs do, and starts no process.
type unstarted struct{}

func (unstarted) start(runsDir, name, _ string, request recipe.Request, _ hub.Options) (run.Group, error) {
	plan, err := recipe.Expand(request)
	if err != nil {
		return run.Group{}, err
	}
	return run.Create(runsDir, name, plan)
}

func (unstarted) resume(group run.Group, sets []string) error {
	if _, err := group.Apply(sets); err != nil {
		return err
	}
	return group.Runs[0].Mark(run.Queued, "")
}

// driver lists the runs again after every key, as the workbench's polling would.
type driver struct {
	*screentest.Driver
	t *testing.T
}

func (d driver) Press(keys ...string) {
	for _, key := range keys {
		d.Driver.Press(key)
		d.list()
	}
}

func (d driver) list() {
	entries, err := run.List(d.Host.RunsDir)
	runtest.Check(d.t, err)
	d.Host.Runs, d.Host.RunsLoaded = entries, true
	d.Send(screen.RunsChanged{})
}

func open(t *testing.T, dir string) driver {
	host := &screen.Host{RunsDir: dir}
	model := New(host)
	model.jobs = unstarted{}
	d := driver{screentest.New(t, host, model), t}
	d.list()
	return d
}

// lab lists an experiment of two seeds, then a failed run, then a finished one.
func lab(t *testing.T) (driver, string) {
	dir := t.TempDir()
	runtest.Train(t, runtest.Create(t, dir, "base", "vg-paper").Runs[0].Run, run.Finished, "no gain for 5 epochs", 30, 41.2)
	wide := runtest.Create(t, dir, "wide", "vg-paper", "model.width=256").Runs[0]
	runtest.Train(t, wide.Run, run.Failed, "loss became NaN", 12)
	runtest.Check(t, os.WriteFile(wide.LogPath(), []byte("out of \x1b[2Jmemory\n"), 0o666))
	runtest.Train(t, runtest.Create(t, dir, "seeds", "vg-paper", "seed=1,2").Runs[0].Run, run.Stopped, "asked to", 35)
	return open(t, dir), dir
}

func TestTheFirstRunStartsFromTheForm(t *testing.T) {
	d := open(t, t.TempDir())
	d.Expect("No runs yet", "Press n")
	d.Press("n")
	d.Expect("One run", "generated")
	d.Press("ctrl+n", "tab", "tab")
	d.Type("seeds=1,2")
	d.Wait()
	d.Expect("unknown key seeds")
	d.Press("enter")
	d.Expect("New run", "unknown key seeds")
	d.Press("home", "right", "right", "right", "right", "delete")
	d.Wait()
	d.Expect("2 runs", "seed-2")
	d.Press("enter")
	d.Expect("Started vg-paper", "0/2 runs", "seed-1")
}

func TestFilterSortAndFold(t *testing.T) {
	d, _ := lab(t)
	d.Expect("finished", "41.2", "failed", "0/2 runs", "en-hi 35.0")
	d.Press("left")
	d.Reject("seed-1")
	d.Press("/")
	d.Type("FAILED wide")
	d.Press("enter")
	d.Expect("failed: loss became NaN")
	d.Reject("base", "seeds")
	d.Press("esc", "o")
	d.Type("BLEU")
	d.Press("enter")
	for i, name := range []string{"base", "seeds/seed-1", "wide", "seeds/seed-2"} {
		if line := strings.Split(d.Text(), "\n")[i+1]; !strings.Contains(line, name) {
			t.Errorf("by BLEU, row %d is %q, not %s", i, line, name)
		}
	}
}

func TestKeysOpenTheOtherScreens(t *testing.T) {
	d, dir := lab(t)
	first, second, wide := filepath.Join(dir, "seeds", "seed-1"), filepath.Join(dir, "seeds", "seed-2"), filepath.Join(dir, "wide")
	d.Press("enter", "j", "t", "space", "j", "space", "c")
	want := []screen.Event{
		screen.OpenCurves{Runs: []string{first, second}},
		screen.OpenTable{Experiment: filepath.Dir(first)},
		screen.OpenCompare{Systems: []string{first, wide}},
	}
	if !reflect.DeepEqual(d.Opened, want) || !reflect.DeepEqual(d.Host.Current, []string{first, wide}) {
		t.Errorf("opened %v and points at %v", d.Opened, d.Host.Current)
	}
}

func TestDiffAndLog(t *testing.T) {
	d, _ := lab(t)
	d.Press("G", "k", "L")
	d.Expect("epoch 1:", "BLEU 12.0, best", "failed: loss became NaN", "memory")
	d.Reject("\x1b")
	d.Press("esc", "space", "d")
	d.Expect("model.width", "256", "128")
	d.Reject("model.heads")
}

func TestCloneStopAndResume(t *testing.T) {
	d, dir := lab(t)
	d.Press("G", "r")
	d.Expect("base has finished")
	d.Press("e")
	d.Type("model.width=64")
	d.Press("enter")
	d.Expect("model.width cannot change")
	d.Press("C")
	d.Type("train.patience=2")
	d.Press("enter", "r")
	d.Expect("Resumed base-2", "queued")
	d.Press("s")
	clone, err := run.Open(filepath.Join(dir, "base-2"))
	runtest.Check(t, err)
	if resolved, _ := clone.Recipe(); resolved.Train.Patience != 2 || clone.Status().State != run.Stopped {
		t.Errorf("the clone has patience %d and is %s", resolved.Train.Patience, clone.Status().State)
	}
}

func TestDeletingAsksFirstAndCountsWhatTheFilterHides(t *testing.T) {
	d, _ := lab(t)
	d.Press("/")
	d.Type("stopped")
	d.Press("enter", "D")
	d.Expect("Delete seeds and all its 2 runs")
	d.Press("n")
	d.Expect("seed-1")
	d.Press("D", "y", "esc")
	d.Expect("base")
	d.Reject("seed-1", "seed-2")
}

func TestEveryViewFitsAnySize(t *testing.T) {
	d, _ := lab(t)
	d.Press("G")
	for _, key := range []string{"G", "d", "L", "n"} {
		d.Press(key)
		for _, size := range [][2]int{{0, 0}, {1, 1}, {20, 4}, {200, 60}, {80, 22}} {
			d.W, d.H = size[0], size[1]
			if frame := d.Frame(); len(frame.Cells) != d.W*d.H {
				t.Errorf("after %s, %v has %d cells", key, size, len(frame.Cells))
			}
		}
		d.Press("esc")
	}
}
