package compare

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/themes"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

func drive(t *testing.T, runsDir string, event screen.Event) *screentest.Driver {
	t.Helper()
	runs, err := run.List(runsDir)
	runtest.Check(t, err)
	host := &screen.Host{RunsDir: runsDir, Runs: runs, RunsLoaded: true}
	d := screentest.New(t, host, New(host))
	d.Send(event, screen.Shown{})
	return d
}

// captions writes two systems' outputs for four sentences, with their training pairs.
func captions(t *testing.T) screen.OpenCompare {
	dir := t.TempDir()
	file := func(name string, lines ...string) string { return analysistest.File(t, dir, name, lines...) }
	return screen.OpenCompare{
		Source:    file("source", "a black dog", "a red bus", "a girl on a big white horse", "the tree"),
		Reference: file("reference", "एक काला कुत्ता", "एक लाल बस", "एक बड़े सफेद घोड़े पर लड़की", "पेड़"),
		Systems: []string{
			file("old.hi", "a black dog", "एक लाल बस", "एक सफेद घोड़े पर लड़की", "पेड़"),
			file("new.hi", "एक काला कुत्ता", "एक नीली बस", "घोड़े पर घोड़े पर घोड़े पर घोड़े पर", "पेड़"),
		},
		Training: []string{file("pairs.tsv", "english\thindi", "a red car\tएक लाल कार", "a red bus\tएक नीली बस", "a dog\tएक कुत्ता", "a red bus\tएक नीली बस")},
	}
}

func openCaptions(t *testing.T) *screentest.Driver { return drive(t, t.TempDir(), captions(t)) }

func TestGoldenScreens(t *testing.T) {
	var got strings.Builder
	for _, keys := range []string{"", "enter", "s", "s l", "s l l", "s l l l", "s h h", "f", "x G"} {
		d := openCaptions(t)
		d.Look.Reading = screen.Romanised
		d.Press(strings.Fields(keys)...)
		got.WriteString("=== " + keys + "\n" + strings.TrimRight(d.Text(), "\n") + "\n")
	}
	const golden = "testdata/screens.golden"
	if *update {
		runtest.Check(t, os.WriteFile(golden, []byte(got.String()), 0o644))
	}
	if want, err := os.ReadFile(golden); err != nil || string(want) != got.String() {
		t.Errorf("the screens differ from %s, which -update rewrites (%v):\n%s", golden, err, got.String())
	}
}

func TestSummariesOpenFromTheTrainingPairs(t *testing.T) {
	d := openCaptions(t)
	d.Press("enter", "s")
	d.Expect("paired bootstrap")
}

func TestDifferingWordsAreColoured(t *testing.T) {
	d := openCaptions(t)
	colours := map[string]themes.Style{}
	for _, cell := range d.Frame().Cells {
		if cell.Patch != nil {
			for _, span := range cell.Patch.Spans {
				colours[strings.TrimSpace(span.Text)] = span.Style
			}
		}
	}
	theme := d.Look.Theme
	for word, want := range map[string]themes.Style{"नीली": theme.Extra, "लाल": theme.Unique, "बड़े": theme.Missing, "बस": theme.Text} {
		if colours[word].Fg != want.Fg {
			t.Errorf("%s is %v, not %v", word, colours[word].Fg, want.Fg)
		}
	}
}

func TestOneKeyShowsThePairsBehindTheLargestLoss(t *testing.T) {
	d := openCaptions(t)
	d.Press("enter")
	d.Expect("#2", "Nearest training pairs", "line 3, 2 copies")
	d.Press("n")
	d.Expect("#3", "Sentence 2 of 4")
	d.Reject("#2")
	d.Press("esc")
	d.Expect("4 sentences")
}

func TestSearchFilterAndSort(t *testing.T) {
	d := openCaptions(t)
	d.Press("/")
	d.Type("kutta")
	d.Expect("1 of 4 sentences", "a black dog")
	d.Type("zz")
	d.Expect("No sentence matches")
	d.Press("enter", "enter", "m", "y", "esc")
	d.Reject("of 4")

	choose := func(key, name string) {
		d.Press(key)
		d.Type(name)
		d.Press("enter")
	}
	choose("f", "length")
	d.Type("many")
	d.Press("enter")
	d.Expect("is not a range", "4 sentences")
	choose("f", "length")
	d.Type("3")
	d.Press("enter")
	choose("f", "unseen")
	d.Expect("1 of 4", "a black dog")
	choose("f", "length")
	choose("o", "longest")
	d.Expect("3 of 4 sentences · longest first · unseen")
}

func TestASummaryRowOpensItsSentencesAndLeadsBack(t *testing.T) {
	d := openCaptions(t)
	d.Press("s", "l", "j", "enter")
	d.Expect("1 of 4", "repetition in B")
	d.Press("esc")
	d.Expect("faults of the outputs")
	d.Press("x", "h")
	d.Expect("bootstrap against B new.hi")
	d.Press("esc")
	d.Expect("4 sentences · A against B")
	d.Reject("of 4")
}

func TestMarksAreSavedSharedAndExported(t *testing.T) {
	open := captions(t)
	d, other := drive(t, t.TempDir(), open), drive(t, t.TempDir(), open)
	d.Press("m", "enter", "enter")
	d.Type("blue, not red")
	d.Press("enter")
	const label = "B mistranslation: blue, not red"
	d.Expect(label)
	other.Send(screen.Tick{})
	other.Expect(label)

	path := analysistest.File(t, t.TempDir(), "marks.csv", "earlier work")
	d.Press("e", "ctrl+u")
	d.Type(path)
	d.Press("enter")
	d.Expect("Replace")
	d.Press("y")
	if saved, err := os.ReadFile(path); err != nil || !strings.Contains(string(saved), `new.hi,,,2,mistranslation,"blue, not red",a red bus`) {
		t.Errorf("exported %s, %v", saved, err)
	}

	other.Press("M", "enter")
	d.Send(screen.Tick{})
	d.Reject(label)
}

func TestANoteThatCannotBeSavedIsOfferedAgain(t *testing.T) {
	open := captions(t)
	d := drive(t, t.TempDir(), open)
	runtest.Check(t, os.RemoveAll(filepath.Dir(open.Reference)))
	d.Press("m", "enter", "enter")
	d.Type("a long thought")
	d.Press("enter")
	d.Expect("the mark was not saved")
	d.Press("m", "enter", "enter")
	d.Expect("a long thought")
}

func TestFilesAreAddedFromTheScreen(t *testing.T) {
	files := captions(t)
	d := drive(t, t.TempDir(), screen.Shown{})
	d.Expect("Nothing to compare yet")
	answer := func(text string) {
		d.Type(text)
		d.Press("enter")
	}
	add := func(kind, path string) {
		d.Press("a")
		answer(kind)
		answer(path)
	}
	add("output", files.Systems[0])
	d.Expect("Reference file")
	answer(files.Reference)
	d.Expect("A old.hi", "lowest chrF first")
	add("output", files.Training[0])
	d.Expect("line 1 is not one cell", "A old.hi")
	add("output", analysistest.File(t, t.TempDir(), "long.hi", "१", "२", "३", "४", "५"))
	d.Expect("has 5 lines", "A old.hi")
	add("output", files.Systems[1])
	d.Press("enter")
	d.Expect("B new.hi", "no training data")
	add("source", files.Source)
	add("training", files.Training[0])
	d.Press("enter")
	d.Expect("a red car")
	d.Press("-", "up", "enter")
	d.Expect("A new.hi")
	d.Reject("old.hi")
}

func TestRunsChangeDirectionSplitAndPair(t *testing.T) {
	dir := t.TempDir()
	base := analysistest.Run(t, dir, "base", nil)
	analysistest.Run(t, dir, "worse", analysistest.Errors{7: "?"})
	analysistest.Run(t, dir, "third", analysistest.Errors{9: "?"})
	d := drive(t, dir, screen.Shown{})
	d.Host.Current = []string{base.Dir}
	d.Send(screen.Shown{})
	d.Expect("A base 100.0 BLEU", "dev en-bn", "generated")
	for _, step := range [][2]string{{"a", "worse"}, {"d", "en-ml"}, {"p", "test"}, {"a", "third"}} {
		d.Press(step[0])
		d.Type(step[1])
		d.Press("enter")
	}
	d.Gaze()
	d.Expect("test en-ml", "▌░░░░░░     #7 ")
	d.Press("b", "enter", "down", "enter", "y")
	d.Gaze()
	d.Expect("C against A", "▌░░░░░░     #9 ")
	if !strings.Contains(d.Copied, "C  0.0  ?") {
		t.Errorf("copied %q", d.Copied)
	}
}

func TestAwkwardTextAtAnySize(t *testing.T) {
	dir := t.TempDir()
	file := analysistest.File(t, dir, "out\x1b[2J", "", "a \x1b]0;title\a \u202eb", strings.Repeat("लंबा वाक्य ", 400))
	d := drive(t, dir, screen.OpenCompare{Systems: []string{file, file}, Reference: file, Training: []string{file}})
	d.Expect("(empty)")
	for key := range strings.FieldsSeq("j j enter j esc s l l l l enter l") {
		d.Press(key)
		for _, size := range [][2]int{{0, 0}, {1, 1}, {12, 3}, {40, 9}, {200, 60}} {
			if d.W, d.H = size[0], size[1]; strings.ContainsAny(d.Text(), "\x1b\a\u202e") {
				t.Fatalf("after %s, a control is on the screen", key)
			}
		}
	}
}

func TestARegionShowsLeftOfItsSentenceAndLeadsToItsPhoto(t *testing.T) {
	dir := t.TempDir()
	r := analysistest.Run(t, dir, "text", analysistest.Errors{7: "nothing like it"}, "data.languages=hi")
	d := drive(t, dir, screen.OpenCompare{Systems: []string{r.Dir}, Direction: "en-hi"})
	regions, err := r.ReadRegions("dev", corpus.Direction{From: "en", To: "hi"})
	runtest.Check(t, err)
	d.Look.MostPictures = 99
	photos := d.Gaze()
	if len(photos) < 3 || photos[0].Photo.Boxes[0].Rect != regions[6].Box || photos[1].Photo.Boxes[0].Rect != regions[0].Box {
		t.Fatalf("%d photos show:\n%s", len(photos), d.Text())
	}
	d.Expect("░ #7")
	if d.Press("v"); d.Opened[0].(screen.OpenRegions).Line != 7 {
		t.Errorf("opened %+v", d.Opened)
	}

	runtest.Check(t, os.WriteFile(filepath.Join(r.Dir, "splits", "dev", "en-hi.regions.jsonl"), []byte("{"), 0o644))
	d.W = 300
	d.Press("r")
	d.Expect("nothing like it", "line 1 is damaged")
}

func TestOneKeySetsARunAgainstItsControlsAndBack(t *testing.T) {
	dir := t.TempDir()
	d := drive(t, dir, screen.OpenCompare{Systems: []string{analysistest.Tagged(t, dir, "seer").Dir}})
	d.Expect("tags    bat, cave", "tags    (none)")
	d.Press("t")
	d.Expect("A seer:shuffled", "B seer ", "C seer:untagged", "2 of ", "misled", "unaided")
	d.Press("t")
	d.Expect("A seer ")
	d.Reject("shuffled", "misled")
}

func TestARowWithNoPhotoLinesUpWithThoseThatHaveOne(t *testing.T) {
	dir, hindi := t.TempDir(), corpus.Direction{From: "en", To: "hi"}
	r := analysistest.Run(t, dir, "eye", nil, "data.languages=hi")
	split, err := r.ReadSplit(corpus.Dev, hindi)
	runtest.Check(t, err)
	split.Regions, err = r.ReadRegions(corpus.Dev, hindi)
	runtest.Check(t, err)
	split.Regions[0].Image, split.Regions[0].Path = "lost", ""
	runtest.Check(t, r.WriteSplit(corpus.Dev, hindi, split))
	indent := strings.Repeat(" ", 11)
	drive(t, dir, screen.OpenCompare{Systems: []string{r.Dir}, Sort: "line"}).Expect("▌"+indent+"#1 ", " "+indent+"#2 ")
}
