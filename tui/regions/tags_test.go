package regions

import (
	"os"
	"slices"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/screen"
)

// openTagged shows a run that reads tags, of which only the first row has any.
func openTagged(t *testing.T) lab {
	l, d := newLab(t), corpus.Direction{From: "en", To: "hi"}
	split, err := l.translator.ReadSplit(corpus.Dev, d)
	runtest.Check(t, err)
	split.Regions, err = l.translator.ReadRegions(corpus.Dev, d)
	runtest.Check(t, err)
	split.Tags = make([][]string, len(split.Source))
	split.Tags[0] = []string{"bus", "road"}
	seer := runtest.Create(t, t.TempDir(), "seer", "scenes", "data.languages=hi,ml", "model.object_tags=input").Runs[0].Run
	runtest.Train(t, seer, run.Finished, "done", 20)
	runtest.Check(t, os.WriteFile(seer.BestPath(), nil, 0o666))
	runtest.Check(t, seer.WriteSplit(corpus.Dev, d, split))
	runtest.Check(t, seer.WriteSplit(corpus.Dev, corpus.Direction{From: "en", To: "ml"}, split))
	l.show(screen.OpenRegions{Runs: []string{l.translator.Dir, seer.Dir}})
	return l
}

func TestEditedTagsAreTranslatedAsTheyAreTyped(t *testing.T) {
	l := openTagged(t)
	l.stay()
	l.Expect("bus, road")
	l.Reject("among")
	l.press("t", ",", "x")
	l.Expect("a red bus among bus+road+x")
	l.press("esc")
	l.Reject("among")
	l.press("t", "ctrl+u", "y", "enter", "i")
	l.Expect("edited: y", "a red bus among y")
	if asked := l.Opened[0].(screen.OpenTranslate); asked.Text != "a red bus" || !slices.Equal(asked.Tags, []string{"y"}) {
		t.Errorf("Translate was opened with %+v", asked)
	}
	l.press("u")
	l.Reject("among", "edited")
}

func TestAPhotoWithNoTagsTakesTheDetectors(t *testing.T) {
	l := openTagged(t)
	l.press("t", "x", "enter", "right")
	l.Expect("(none)")
	l.stay()
	l.stay()
	l.Expect("detected: bus, traffic light", "a black dog among bus+traffic light")
}

func TestTheSameTagsAreTranslatedAgainInAnotherDirection(t *testing.T) {
	l := openTagged(t)
	for _, language := range []string{"hi", "ml"} {
		l.show(screen.OpenRegions{Runs: l.model.lineup.Dirs(), Direction: "en-" + language, Line: 2})
		l.stay()
		l.stay()
		if l.Expect("a black dog among bus+traffic light"); l.engine.into != language {
			t.Errorf("on en-%s, the last translation was into %q", language, l.engine.into)
		}
	}
}
