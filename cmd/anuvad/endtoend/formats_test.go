package endtoend

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run/runtest"
)

// Each format has a tiny experiment in testdata, trained on the generated scenes. Add one with a new format, and never
// make an old one again.
func TestARunFolderOfEveryFormatOpensWhole(t *testing.T) {
	for format := 1; format <= recipe.Format; format++ {
		name := fmt.Sprint("format-", format)
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			archive, err := zip.OpenReader(filepath.Join("testdata", name+".zip"))
			runtest.Check(t, err)
			defer archive.Close()
			runtest.Check(t, os.CopyFS(l.runs, archive))

			l.anuvad(0, "runs").says("finished")
			l.anuvad(0, "table", name, "--split", "challenge", "--show", "unseen").says("phase1", "phase2", "en-ml")
			l.anuvad(0, "export", "csv", name).says("dev_perplexity")
			last, malayalam := l.find(name).Runs[1], corpus.Direction{From: "en", To: "ml"}
			kept, err := last.ReadSplit(corpus.Test, malayalam)
			runtest.Check(t, err)
			same := 0
			for i, line := range l.start(string(l.read(last.SourcePath(corpus.Test, malayalam))), "translate", last.Dir, "--to", "ml").exits(0).lines() {
				if line == kept.Output[i] {
					same++
				}
			}
			if same < len(kept.Output)*95/100 { // another CPU rounds differently
				t.Errorf("only %d of %d translations are as they were", same, len(kept.Output))
			}
			l.anuvad(0, "resume", last.Dir, "--device", "cpu", "--set", "train.max_steps=25").says("resumed from step 20")
		})
	}
}
