package main

import (
	"image"
	"os"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"anuvad/experiments/hub"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func TestCaptionTellsOfAClampedBoxAndACaptionCutShort(t *testing.T) {
	fakeTag(t)
	runs, encoder := t.TempDir(), t.TempDir()
	r := runtest.Create(t, runs, "eye", "caption", "data.languages=hi", "region.encoder="+encoder).Runs[0].Run
	runtest.Train(t, r, run.Finished, "done", 20)
	runtest.Check(t, os.WriteFile(r.BestPath(), nil, 0o666))
	for _, name := range hub.ModelFiles {
		runtest.Check(t, os.WriteFile(encoder+"/"+name, nil, 0o666))
	}
	runtest.Check(t, imaging.Save(image.NewGray(image.Rect(0, 0, 40, 30)), "a.png"))

	var out, notes strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetErr(&notes)
	root.SetArgs(strings.Fields("caption eye a.png --box 1,2,3,4 --box 30,-5,20,20 --runs " + runs))
	runtest.Check(t, root.Execute())
	const want = "--box 30,-5,20,20 is clamped to 30,0,10,15, as the picture is 40x30.\n2 of 2 outputs ran into the length limit, decode.max_pieces.\n"
	if out.String() != "1,2,3,4\n30,0,10,15\n" || notes.String() != want {
		t.Errorf("got %q, with the notes %q", &out, &notes)
	}
}
