package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/run/runtest"
)

func TestCompletion(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("ANUVAD_RUNS", t.TempDir())
	runtest.Create(t, dir, "seeds", "scenes", "seed=1,2")
	runtest.Create(t, dir, "solo", "scenes")
	runtest.Create(t, dir, "x", "scenes")
	runtest.Check(t, os.Rename(filepath.Join(dir, "x"), filepath.Join(dir, "s$(reboot)")))
	const files, noFiles, noFilesOrSpace = ":0", ":4", ":6"
	for typed, want := range map[string]string{
		"stop so":                      "solo " + noFiles,
		"resume se":                    "seeds " + noFiles,
		"translate seeds/":             "seeds/seed-1 seeds/seed-2 " + noFiles,
		"export svg solo s":            "seeds " + noFiles,
		"compare solo ours.h":          files,
		"caption solo s":               files,
		"train vg-tag":                 "vg-tag-setups vg-tags " + files,
		"init sc":                      "scenes " + files,
		"train scenes --set data.ima":  "data.images= " + noFilesOrSpace,
		"train scenes --set train.pat": "train.patience= " + noFilesOrSpace,
		"table solo --metric c":        "chrf chrf++ " + noFiles,
	} {
		printed, err := inProcess(append([]string{"__completeNoDesc", "--runs", dir}, strings.Fields(typed)...)...)
		if got := strings.Join(strings.Fields(printed), " "); got != want || err != nil {
			t.Errorf("%s gives %q, %v; want %q", typed, got, err, want)
		}
	}
}
