package curves

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/themes"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

// expectFigures checks the first run's row of figures, of which want may be any stretch.
func expectFigures(t *testing.T, m *Model, want string) {
	t.Helper()
	if got := strings.Join(m.figures(m.curves[0]), " "); !strings.Contains(got, want) {
		t.Fatalf("the figures are %q, want %q", got, want)
	}
}

func TestScreens(t *testing.T) {
	one, other := learnt(t), finished(t, "other", 5, 12, 19, 18, 17, 16)
	for name, arrange := range map[string]func(*screentest.Driver){
		"small":      func(*screentest.Driver) {},
		"large":      func(d *screentest.Driver) { d.W, d.H = 120, 36 },
		"directions": func(d *screentest.Driver) { d.Press("j", "j", "j") },
		"samples":    func(d *screentest.Driver) { d.Press("k") },
		"monochrome-overlay": func(d *screentest.Driver) {
			d.Look.Theme = themes.BuiltIn("monochrome")
			d.Send(screen.OpenCurves{Runs: []string{one.Dir, other.Dir}})
			d.Press("j", "b")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, _ := watch(t, one)
			arrange(d)
			golden.RequireEqual(t, d.Text())
		})
	}
}

func TestWithNoRunsItSaysWhatToDo(t *testing.T) {
	d, _ := watch(t)
	d.Press("j", "left")
	d.Expect("No runs yet", "anuvad demo")
}

func TestItFollowsARunAsItTrains(t *testing.T) {
	r := create(t, "live")
	job := training(t, r)
	d, m := watch(t, r)
	d.Expect("running", "Waiting for the first training step", "generated")
	logEpoch(t, job, 1, 8, "एक")
	d.Send(screen.Tick{})
	expectFigures(t, m, "1.0 10 30s 32.00 35.00 8.0 ★ 8.0 1.02 0 9.3k 412 MB 5e-4")
	logEpoch(t, job, 2, 21, "एक बस")
	d.Send(screen.Tick{})
	expectFigures(t, m, "2.0 20 1m 17.00 20.00 21.0 ★ 21.0")
}

func TestTimeLeftSaysWhenAGainWouldAddToIt(t *testing.T) {
	status := run.Status{State: run.Running, Step: 100, Elapsed: 60, EndStep: 400, LimitStep: 900}
	if got := timeLeft(status); got != "at least 3m left" {
		t.Errorf("got %q", got)
	}
	if status.LimitStep = 400; timeLeft(status) != "about 3m left" {
		t.Errorf("got %q", timeLeft(status))
	}
}

func TestAResumeTakesBackWhatItRewound(t *testing.T) {
	r := create(t, "resumed")
	job := training(t, r)
	for epoch := 1; epoch <= 3; epoch++ {
		logEpoch(t, job, epoch, float64(10*epoch), "")
	}
	d, m := watch(t, r)
	runtest.Check(t, job.Log(run.Event{Kind: run.ResumeEvent, Step: 10}))
	d.Send(screen.Tick{})
	expectFigures(t, m, "1.0 10 30s 32.00 35.00 10.0 ★ 10.0")
	logEpoch(t, job, 2, 44, "")
	d.Send(screen.Tick{})
	expectFigures(t, m, "2.0 20 1m 17.00 20.00 44.0 ★ 44.0")
	if own := m.focus().own(); own.steps.len() != 20 || own.validations.len() != 2 {
		t.Errorf("%d steps and %d validations are kept, want 20 and 2", own.steps.len(), own.validations.len())
	}
}

func TestANaNIsMarkedAndExplained(t *testing.T) {
	r := create(t, "hot")
	job := runtest.Claim(t, r)
	logEpoch(t, job, 1, 8, "")
	runtest.Check(t, job.Log(run.Event{Kind: run.NaNEvent, Step: 14, Epoch: 1.4, Elapsed: 42}))
	runtest.Check(t, job.Finish(run.Failed, "the loss is not a number"))
	d, m := watch(t, r)
	d.Expect("failed: the loss is not a number", "NaN╎", "★")
	if end := m.end(); end < 1.39 {
		t.Errorf("the curve ends at epoch %v, before the NaN", end)
	}
}

func TestPhasesAreJoinedAndTheChangeIsMarked(t *testing.T) {
	group := runtest.Create(t, t.TempDir(), "study", "vg-tag-setups")
	first := group.Runs[0].Run
	second := group.Runs[slices.IndexFunc(group.Runs, func(e run.Entry) bool { return e.Status.Parent != "" })].Run
	runtest.Train(t, first, run.Finished, "done", 10, 20, 15)
	runtest.Train(t, second, run.Finished, "done", 30, 35)

	d, m := watch(t, second)
	d.Expect("┊phase2")
	expectFigures(t, m, "5.0 50 5m")
	expectFigures(t, m, "35.0 ★ 35.0")
	m.moveTo(3)
	expectFigures(t, m, "15.0 ★ 20.0")

	d.Send(screen.OpenCurves{Runs: []string{first.Dir, second.Dir, group.Runs[len(group.Runs)-1].Dir}})
	d.Expect("and 1 yet to start")
	if len(m.library.records) != 2 {
		t.Errorf("%d logs are held for two phases", len(m.library.records))
	}

	if owner := phaseOwners(m.curves)[m.curves[0].own()]; owner != m.curves[0] {
		t.Errorf("the first phase is drawn in the colour of %s", owner.Name)
	}

	runtest.Check(t, os.RemoveAll(first.Dir))
	d, _ = watch(t, second)
	d.Expect("must stay beside", "35.0")
}

func TestTheCursorGivesValuesOnEveryAxis(t *testing.T) {
	d, m := watch(t, learnt(t))
	d.Press("left", "left", "left")
	expectFigures(t, m, "3.0 30 1m30s 12.00 15.00 29.0 ★ 33.0")
	d.Expect("epochs 2–3")
	d.Reject("epoch 4")
	for _, want := range []float64{30, 90, 3} {
		if d.Press("x"); *m.cursor != want {
			t.Fatalf("by %s the cursor is at %v, want %v", m.axis, *m.cursor, want)
		}
	}
	d.Press("+", "+", "g")
	if window := m.window(); window.From != 0 || window.To != 1 {
		t.Errorf("the zoomed window is %v, want the first epoch", window)
	}
	d.Press("esc")
	d.Reject("zoomed")
	expectFigures(t, m, "4.0 40")
}

func TestADirectionNarrowsBLEUAndSamples(t *testing.T) {
	d, m := watch(t, learnt(t))
	d.Press("d")
	d.Type("bn")
	d.Press("enter")
	expectFigures(t, m, "38.0 ★ 38.0")
	d.Expect("Dev sentence 1 of 1", "blue car")
	d.Reject("\x1b")
	d.Press("t")
	if opened, ok := d.Opened[0].(screen.OpenTranslate); !ok || opened.Direction != "en-bn" || len(opened.Runs) != 1 {
		t.Errorf("opened %+v", d.Opened)
	}
}

func TestDifferentVocabulariesAreFlagged(t *testing.T) {
	var runs []run.Run
	for _, pieces := range []int{8000, 4000} {
		runs = append(runs, create(t, "r"))
		runtest.Check(t, training(t, runs[len(runs)-1]).Log(run.Event{Kind: run.StartEvent, Pieces: pieces}))
	}
	d, _ := watch(t, runs...)
	d.Expect("vocabularies differ")
}

func TestALongLogArrivesInSlicesBetweenWhichTheScreenDraws(t *testing.T) {
	const steps = 100_000
	r := create(t, "long")
	job := training(t, r)
	for step := 1; step <= steps; step++ {
		point := run.Point{Step: step, Epoch: float64(step) / 7, Elapsed: float64(step), TrainPerplexity: 1 + 1/float64(step)}
		runtest.Check(t, job.Log(run.Event{Kind: run.StepEvent, Point: point}))
	}
	host := &screen.Host{}
	m := New(host)
	m.Update(screen.OpenCurves{Runs: []string{r.Dir}})
	d, partial := screentest.New(t, host, m), 0
	for requests := host.TakeRequests(); len(requests) > 0; requests = append(requests[1:], host.TakeRequests()...) {
		requests[0].Work()()
		if read := m.focus().own().steps.len(); read > 0 && read < steps {
			d.Expect("reading the log", "Perplexity")
			partial++
		}
	}
	if read := m.focus().own().steps.len(); partial < 2 || read != steps {
		t.Errorf("read %d steps, with %d frames on the way", read, partial)
	}
	d.Reject("reading the log")
}

func TestAnyKeysAtAnySizeKeepTheCursorInTheWindow(t *testing.T) {
	runs := []run.Run{learnt(t), finished(t, "short", 5), create(t, "new")}
	keys := strings.Fields("j k h l x y s + - g G b n N ] [ esc")
	rapid.Check(t, func(r *rapid.T) {
		d, m := watch(t, runs[rapid.IntRange(0, 2).Draw(r, "first"):]...)
		d.W, d.H = rapid.IntRange(0, 130).Draw(r, "w"), rapid.IntRange(0, 40).Draw(r, "h")
		d.Press(rapid.SliceOfN(rapid.SampledFrom(keys), 0, 25).Draw(r, "keys")...)
		d.Click(d.W/2, d.H/2)
		if window := m.window(); window.Width() <= 0 || m.cursor != nil && (*m.cursor < window.From-1e-6 || *m.cursor > window.To+1e-6) {
			r.Fatalf("the cursor is at %v in %v", m.now(), window)
		}
	})
}
