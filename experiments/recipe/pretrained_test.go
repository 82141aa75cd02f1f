package recipe

import (
	"path/filepath"
	"runtime"
	"testing"

	"anuvad/models/mbart/spec"
)

func TestClonesAndHelpersTakeThePretrainedShape(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	recipeOf := func(name string) string {
		text, err := expand(t, name, "").Runs[0].TOML()
		equal(t, "error", err, nil)
		return write(t, filepath.Join(t.TempDir(), "recipe.toml"), string(text))
	}
	_, err := Expand(Request{Recipe: recipeOf("mbart-text"), Sets: []string{"model.layers=7"}})
	refused(t, err, "model.layers is settled")
	equal(t, "width", expand(t, recipeOf("vg-paper"), "", "model.kind=mbart").Runs[0].Model.Width, spec.Large.Width)
	_, err = Expand(Request{Recipe: "vg-base", Sets: []string{"translator.model.kind=mbart", "translator.model.layers=7"}})
	refused(t, err, "translator: model.layers is settled")
}

func TestAWideModelsThreadsAreCapped(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(32))
	equal(t, "threads", expand(t, "mbart-text", "").Runs[0].Train.Threads, 16)
}
