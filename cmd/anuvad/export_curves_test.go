package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"anuvad/experiments/curvefile"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func TestExportsReplaceNothingUnasked(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("ANUVAD_RUNS", "")
	runtest.Train(t, runtest.Create(t, "runs", "seeds", "scenes", "seed=1,2").Runs[1].Run, run.Finished, "done", 10, 12.5)
	wantError := func(want string, args ...string) {
		t.Helper()
		if _, err := inProcess(append([]string{"export"}, args...)...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gave %v, want %s", args, err, want)
		}
	}
	for kind, wanted := range map[string]struct{ file, text string }{
		"csv": {"csv", ",12.5,"}, "svg": {"svg", "seeds/seed-2"}, "tensorboard": {"tensorboard/seeds/seed-2/" + curvefile.TensorBoardFile, "dev/bleu"},
	} {
		holds := func(text string) {
			t.Helper()
			if content, err := os.ReadFile(wanted.file); !strings.Contains(string(content), text) {
				t.Errorf("%s lacks %s: %v", wanted.file, text, err)
			}
		}
		wantError("no training step", kind, "seeds/seed-1")
		wantError("<nil>", kind, "seeds", "-o", kind)
		holds(wanted.text)
		runtest.Check(t, os.WriteFile(wanted.file, []byte("mine"), 0o600))
		wantError("--force", kind, "seeds", "-o", kind)
		wantError("blue", "svg", "seeds", "-o", wanted.file, "--force", "--chart", "blue")
		holds("mine")
		wantError("<nil>", kind, "seeds", "-o", kind, "--force")
		holds(wanted.text)
	}
	wantError("not a plain file", "csv", "seeds", "-o", "runs", "--force")
	wantError("unknown command", "png", "seeds")
	if printed, err := inProcess("export", "csv", "seeds"); err != nil || strings.Count(printed, "\n") != 3 {
		t.Errorf("%v: %s", err, printed)
	}
}
