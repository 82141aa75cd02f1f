package regions

import (
	"errors"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"
	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/screen"
)

func TestScreens(t *testing.T) {
	for name, keys := range map[string]string{"opened": "", "moved": "b l J", "sheet": "a s l"} {
		t.Run(name, func(t *testing.T) {
			l := open(t)
			l.Look.Reading = screen.Romanised
			l.press(strings.Fields(keys)...)
			l.stay()
			golden.RequireEqual(t, l.Text())
		})
	}
}

func TestEachFaultIsAMessageForItsRow(t *testing.T) {
	l := open(t)
	l.press("j")
	l.Expect("2 of 5", "5 of 6 rows have a photo", "a black dog")
	l.press("j")
	l.Expect("a door", "4.png is broken")
	l.press("b", "j")
	l.Expect("the sky", "lies outside")
	l.press("b", "-")
	l.Expect("hi:10,10,480,355")
	l.press("esc", "j")
	l.Expect("400,300,100,75 clamped", "एक दीवार")
	l.press("a")
	l.Expect("6 of 6", "a wall")
	l.press("g", "j", "j")
	l.Expect("the tree", "Photo 3 was not found")
}

func TestSearchingAndSorting(t *testing.T) {
	l := open(t)
	l.press("o", "w", "o", "r", "s", "t", "enter")
	l.Expect("B's lowest chrF first", "a red bus")
	l.press("/", "k", "u", "t", "t", "enter")
	l.Expect("1 of 1", "a black dog")
	l.press("esc")
	l.Expect(" of 5 ", "a black dog")
	l.press("x")
	l.Expect("A's lowest chrF first", "a door")
	l.press("/", "z", "z")
	l.Expect("No row matches")
}

func TestOpeningOnALineAndAnotherSplit(t *testing.T) {
	l := newLab(t)
	runtest.Check(t, l.translator.WriteSplit("news", corpus.Direction{From: "en", To: "hi"}, run.Split{Source: []string{"a"}, Output: []string{"b"}}))
	l.show(screen.OpenRegions{Runs: []string{l.translator.Dir}, Line: 3})
	l.Expect("3 of 6", "the tree")
	l.press("p", "down", "enter")
	l.Expect("has no photos or boxes", "Press r")
	l.press("p", "up", "enter", "b", "l")
	l.Expect("a red bus", "Only a captioner reads the box")
}

func TestOpeningOnAnotherRowPutsTheBoxBack(t *testing.T) {
	l := open(t)
	l.press("b", "l")
	l.Expect("110,50,200,150 moved")
	l.show(screen.OpenRegions{Runs: []string{l.captioner.Dir}, Split: corpus.Dev, Direction: "en-hi", Line: 2})
	l.Expect("a black dog", "0,0,200,150")
	l.Reject("moved")
}

func TestARunsRowsComeWhenItEnds(t *testing.T) {
	l := newLab(t)
	young := runtest.Create(t, l.Host.RunsDir, "young", "scenes", "data.languages=hi").Runs[0].Run
	job := runtest.Claim(t, young)
	l.show(screen.OpenRegions{Runs: []string{young.Dir}})
	l.Expect("when its training ends")
	direction := job.Resolved.Directions[0]
	split, err := l.translator.ReadSplit(corpus.Dev, corpus.Direction{From: "en", To: "hi"})
	runtest.Check(t, err)
	split.Regions, err = l.translator.ReadRegions(corpus.Dev, corpus.Direction{From: "en", To: "hi"})
	runtest.Check(t, errors.Join(err, young.WriteSplit(corpus.Dev, direction, split), job.Finish(run.Finished, "done")))
	l.Send(screen.Tick{})
	l.Expect("a red bus")
}

func TestTheCaptionFollowsTheLatestBoxWithNoBacklog(t *testing.T) {
	l := open(t)
	if l.press("j", "k"); len(l.engine.captioned) > 0 {
		t.Fatalf("stepping asked for %v", l.engine.captioned)
	}
	l.press("b")
	l.engine.captioned = nil
	for range 5 { // while the engine does not answer
		l.Host.Press(l.model, "l", "l")
		l.Frame()
	}
	l.Screen.Update(screen.Tick{})
	l.Screen.Update(screen.Tick{})
	l.Expect("150,50,200,150 moved", "waiting for the engine, 2s")
	if l.Gaze(); len(l.engine.captioned) != 2 {
		t.Errorf("five moves asked for %v, want the first and the last", l.engine.captioned)
	}
	l.Expect("hi:150,50,200,150", "एक नीली बस")
	l.engine.err = errors.New("out of memory")
	l.press("l")
	l.Expect("out of memory")
	l.engine.err = nil
	l.press("=", "ctrl+u", "-", "5", ",", "0", ",", "9", ",", "9", "enter")
	l.Expect("hi:0,0,4,9")
	l.press("u")
	l.Reject("moved", "hi:")
}

func TestDragging(t *testing.T) {
	l := open(t)
	patch := l.Gaze()[0]
	cell := func(x, y int) image.Point {
		return patch.Rect.Min.Add(image.Pt(x*patch.Rect.Dx()/500, y*patch.Rect.Dy()/375))
	}
	for name, test := range map[string]struct {
		from, to image.Point
		want     image.Rectangle
	}{
		"inside moves":           {cell(200, 120), cell(300, 220), image.Rect(200, 150, 400, 300)},
		"it stops at the edge":   {cell(200, 120), cell(-900, 120), image.Rect(0, 50, 200, 200)},
		"a corner resizes":       {cell(299, 199), cell(400, 300), image.Rect(100, 50, 400, 300)},
		"a side resizes one way": {cell(100, 120), cell(20, 300), image.Rect(20, 50, 300, 200)},
		"outside draws anew":     {cell(450, 350), cell(350, 250), image.Rect(350, 250, 450, 350)},
	} {
		l.press("u")
		l.Drag(test.from, test.to)
		const cellHeight = 32
		if got := l.model.moved; !got.In(test.want.Inset(-cellHeight)) || !test.want.Inset(cellHeight).In(got) {
			t.Errorf("%s: got %v, want about %v", name, got, test.want)
		}
	}
}

func TestNoKeysLoseTheBoxOrBreakTheScreen(t *testing.T) {
	l := open(t)
	keys := rapid.SampledFrom(strings.Fields("b b h j k l H J K L + - - - n N v u s a x G g esc pgdown y"))
	rapid.Check(t, func(t *rapid.T) {
		l.W, l.H = rapid.IntRange(40, 130).Draw(t, "w"), rapid.IntRange(8, 40).Draw(t, "h")
		for _, key := range rapid.SliceOfN(keys, 1, 8).Draw(t, "keys") {
			l.press(key)
			l.stay()
		}
		for _, region := range l.engine.captioned {
			if region.Box.Empty() || !region.Box.In(image.Rect(0, 0, 500, 375)) {
				t.Fatalf("asked for a caption of %v", region.Box)
			}
		}
	})
}

func TestObjectsAreSoughtOnceAndOnlyWhereTheUserStays(t *testing.T) {
	l := open(t)
	l.press("j", "G", "g", "j")
	l.stay()
	l.press("k", "j")
	if l.stay(); !slices.Equal(l.engine.detected, []string{"2.png"}) {
		t.Errorf("sought objects in %v", l.engine.detected)
	}
	l.press("n", "n", "v")
	l.Expect("80% traffic light", "hi:400,0,100,90")
	if boxes := l.Gaze()[0].Photo.Boxes; len(boxes) != 3 || boxes[0].Rect != image.Rect(10, 20, 111, 70) {
		t.Errorf("the photo has %v", boxes)
	}
}

func TestOnlyAKeyDownloadsTheDetectorOrRestartsIt(t *testing.T) {
	l := newLab(t)
	l.engine.cached, l.engine.err = false, errors.New("killed")
	l.show(screen.OpenRegions{Runs: []string{l.translator.Dir}})
	l.stay()
	if l.Expect("Press D to download"); l.engine.downloads != 0 {
		t.Fatal("it downloaded unasked")
	}
	l.press("D", "j")
	l.stay()
	if l.Expect("killed"); l.engine.downloads != 1 || len(l.engine.detected) != 1 {
		t.Fatalf("%d downloads, then sought objects in %v", l.engine.downloads, l.engine.detected)
	}
	l.engine.err = nil
	l.press("D")
	l.Expect("99% bus")
}

func TestAFailedDownloadSaysWhy(t *testing.T) {
	l := newLab(t)
	l.engine.cached, l.engine.offline = false, true
	l.show(screen.OpenRegions{Runs: []string{l.translator.Dir}})
	l.stay()
	l.press("D")
	l.Expect("D tries again", "cache")
}

func TestEscOnTheSheetClearsTheSearchFirst(t *testing.T) {
	l := open(t)
	l.press("s", "/", "d", "o", "g", "enter", "esc")
	l.Expect("2 of 5", "a red bus", "a black dog")
	l.press("esc")
	l.Reject("a red bus")
}

func TestAnyPictureByPath(t *testing.T) {
	l := open(t)
	path := filepath.Join(l.photos, "large.png")
	ask := func() {
		l.press("f", "ctrl+u")
		l.Type(path)
		l.press("enter")
	}
	ask()
	l.Expect("cannot be shown")
	runtest.Check(t, imaging.Save(image.NewGray(image.Rect(0, 0, 2048, 512)), path))
	ask()
	l.Expect("hi:0,0,2048,512")
	l.Reject("a red bus", "ear")
	l.press("=", "ctrl+u")
	l.Type("1024,0,200,100")
	l.press("enter", "y")
	if box := l.Gaze()[0].Photo.Boxes[0].Rect; box != image.Rect(512, 0, 612, 50) || l.Copied != path+" --box 1024,0,200,100\neye\thi:1024,0,200,100" {
		t.Errorf("the box is at %v of the halved photo, and %q was copied", box, l.Copied)
	}
	l.press("esc")
	l.Expect("a red bus", "100,50,200,150")
}

func TestTheSheetKeepsWithinThePicturesThatTmuxHolds(t *testing.T) {
	l := open(t)
	l.W, l.H, l.Look.MostPictures = 160, 48, 9
	if l.press("s"); l.model.sheet.X*l.model.sheet.Y != 9 {
		t.Errorf("the sheet is %v", l.model.sheet)
	}
	l.Click(60, 5)
	l.Click(60, 5)
	l.Expect("2 of 5", "एक बिल्ली")
}
