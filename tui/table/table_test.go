package table

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table/tabletest"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

// TestStudy gives each scenario a fresh screen on its own copy of tag-setups, run on the scenes but
// for its last cell.
func TestStudy(t *testing.T) {
	original := tabletest.Isolate(t)
	runs := runtest.Create(t, original, "study", "tag-setups").Runs
	for i, entry := range runs[:len(runs)-1] {
		tabletest.Finish(t, entry, 0.7-float64(i)/80, 0.5)
	}
	for name, scenario := range map[string]func(*testing.T, *screentest.Driver, run.Group){
		"impatience": keysWorkWhileATableIsBeingBuilt,
		"80 columns": theWholeStudyShowsAt80Columns,
		"opening":    cellsOpenTheirSentences,
		"mouse":      aClickChoosesACellAndAnotherOpensIt,
		"filling in": itFillsInAsRunsEnd,
		"keys":       keysChangeWhatIsShown,
		"export":     exportAsksBeforeReplacing,
		"sizes":      theCursorStaysInSightAtAnySize,
		"following":  itFollowsTheRunsPointedAtAndSurvivesTheirDeletion,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			runtest.Check(t, os.CopyFS(dir, os.DirFS(original)))
			group, err := run.Find(dir, "study")
			runtest.Check(t, err)
			host := &screen.Host{RunsDir: dir, Runs: group.Runs, RunsLoaded: true}
			d := screentest.New(t, host, New(host))
			d.Send(screen.Shown{})
			scenario(t, d, group)
		})
	}
}

func choose(d *screentest.Driver, key, choice string) {
	d.Press(key)
	d.Type(choice)
	d.Press("enter")
}

func TestWithNoRunsItSaysWhatToDo(t *testing.T) {
	host := &screen.Host{RunsLoaded: true}
	d := screentest.New(t, host, New(host))
	d.Send(screen.Shown{}, screen.Tick{})
	d.Expect("anuvad train")
}

func theWholeStudyShowsAt80Columns(t *testing.T, d *screentest.Driver, _ run.Group) {
	d.Expect("study: BLEU on dev", "generated", "no-tag", "source-tag", "target-tag", "both-tags", "hi-en", "en-ml", "44/45 cells", "best on dev")
	d.Reject(" ›\n", "▼")
}

func cellsOpenTheirSentences(t *testing.T, d *screentest.Driver, group run.Group) {
	first := group.Directions()[0].String()
	noTag, sourceTag := filepath.Join(group.Dir, "no-tag_phase1"), filepath.Join(group.Dir, "source-tag_phase1")
	d.Press("enter", "space", "l", "l", "l", "space", "c")
	both := screen.OpenCompare{Systems: []string{noTag, sourceTag}, Names: []string{"no-tag phase1", "source-tag phase1"}, Split: "dev", Direction: first}
	want := []screen.Event{screen.OpenCompare{Systems: []string{noTag}, Names: []string{"no-tag phase1"}, Split: "dev", Direction: first}, both, both}
	if !reflect.DeepEqual(d.Opened, want) {
		t.Errorf("opened %v", d.Opened)
	}
	d.Press("G", "$", "enter")
	d.Expect("no dev output here yet")
}

func aClickChoosesACellAndAnotherOpensIt(t *testing.T, d *screentest.Driver, _ run.Group) {
	y := slices.IndexFunc(strings.Split(d.Text(), "\n"), func(line string) bool { return strings.Contains(line, "en-hi") })
	d.Click(9, y)
	d.Expect("en-hi  target-tag phase1")
	d.Click(9, y)
	if len(d.Opened) != 1 {
		t.Errorf("opened %v", d.Opened)
	}
}

func itFillsInAsRunsEnd(t *testing.T, d *screentest.Driver, group run.Group) {
	tabletest.Finish(t, group.Runs[len(group.Runs)-1], 0, 0)
	d.Send(screen.RunsChanged{}, screen.Tick{}, screen.Tick{})
	d.Expect("100.0↑*")
	d.Reject("44/45")
}

func keysChangeWhatIsShown(t *testing.T, d *screentest.Driver, _ run.Group) {
	choose(d, "/", "hi-en")
	d.Press("p")
	d.Expect("[18.7]", "Table 3", "not the paper's")
	d.Press("p", "l", "b", "h")
	d.Expect("against no-tag phase2-pmi")
	d.Press("G", "0", "l")
	d.Expect("against target-tag phase1")
	choose(d, "m", "chrF++")
	choose(d, "s", "test")
	d.Expect("chrF++ on test", "identical")
	choose(d, "v", "length")
	d.Expect("length ratio on test", "1.03")
	d.Press("B")
	d.Expect("the best on dev", "both-tags phase2-all")
}

func exportAsksBeforeReplacing(t *testing.T, d *screentest.Driver, _ run.Group) {
	t.Chdir(t.TempDir())
	const name = "study-dev-bleu.csv"
	runtest.Check(t, os.WriteFile(name, []byte("mine"), 0o666))
	for _, step := range [][2]string{{"n", "mine"}, {"y", "direction,no-tag phase1,"}} {
		choose(d, "x", "csv")
		d.Press("enter", step[0])
		if content, err := os.ReadFile(name); err != nil || !strings.HasPrefix(string(content), step[1]) {
			t.Errorf("after %s: %q, %v", step[0], content, err)
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	choose(d, "x", "csv")
	d.Press("ctrl+u")
	d.Type("~/scores.csv ")
	d.Press("enter")
	if _, err := os.Stat(filepath.Join(home, "scores.csv")); err != nil {
		t.Error(err)
	}
	choose(d, "y", "latex")
	if !strings.Contains(d.Copied, `\begin{tabular}`) {
		t.Errorf("copied %q", d.Copied)
	}
}

func theCursorStaysInSightAtAnySize(t *testing.T, d *screentest.Driver, _ run.Group) {
	d.Press("p")
	for _, size := range [][2]int{{0, 0}, {3, 2}, {12, 30}, {40, 16}, {60, 16}, {80, 22}, {200, 60}} {
		d.W, d.H = size[0], size[1]
		for _, key := range []string{"$", "j", "G", "h", "pgup", "0", "pgdown", "g"} {
			d.Press(key)
			if cursors := strings.Count(d.Text(), "›") - strings.Count(d.Text(), "›\n"); d.W >= 40 && cursors != 1 {
				t.Fatalf("%v after %s:\n%s", size, key, d.Text())
			}
		}
	}
}

func keysWorkWhileATableIsBeingBuilt(t *testing.T, d *screentest.Driver, _ run.Group) {
	random := rand.New(rand.NewPCG(1, 2))
	d.W = 60
	for range 1500 {
		keys := d.Screen.Keys()
		keys[random.IntN(len(keys))].Do()
		d.Host.Dialog = nil
		d.Frame().Click(random.IntN(d.W), random.IntN(d.H))
		if random.IntN(100) == 0 {
			d.Send(screen.Tick{}) // only now does the work get done
		}
		if text := d.Text(); !strings.Contains(text, "study: ") {
			t.Fatal(text)
		}
	}
}

func itFollowsTheRunsPointedAtAndSurvivesTheirDeletion(t *testing.T, d *screentest.Driver, _ run.Group) {
	other := runtest.Create(t, d.Host.RunsDir, "other", "vg-paper")
	d.Host.Runs, d.Host.Current = append(d.Host.Runs, other.Runs...), []string{other.Dir}
	d.Send(screen.Shown{})
	d.Expect("other: BLEU on dev")
	runtest.Check(t, os.RemoveAll(other.Dir))
	d.Send(screen.Shown{})
	d.Expect("cannot be shown")
	choose(d, "o", "study")
	d.Expect("study: BLEU on dev")
}

func TestControlsShowAt80ColumnsAndOpenAgainstRealTags(t *testing.T) {
	dir := tabletest.Isolate(t)
	group := runtest.Create(t, dir, "seer", "vg-paper", `model.object_tags=["none","input"]`)
	tabletest.Finish(t, group.Runs[0], 0.5, 0.5)
	tabletest.Control(t, group.Runs[1], 0.1, 0.3, 0.1)
	host := &screen.Host{RunsDir: dir, Runs: group.Runs, RunsLoaded: true}
	d := screentest.New(t, host, New(host))
	d.Send(screen.Shown{})
	d.Expect("real tags", "shuffled", "no tags", "↑†", "from the picture")
	d.Press("l", "l", "c")
	want := []string{group.Runs[1].Dir + ":shuffled", group.Runs[1].Dir}
	if got := d.Opened[0].(screen.OpenCompare).Systems; !slices.Equal(got, want) {
		t.Errorf("it compares %q, want %q", got, want)
	}
}
