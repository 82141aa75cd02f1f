package worker

import (
	"os"
	"path/filepath"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// trainAll finishes every run of a group, in order.
func trainAll(t *testing.T, group run.Group) run.Group {
	t.Helper()
	for _, entry := range group.Runs {
		if state, err := Train(t.Context(), entry.Dir, "cpu"); state != run.Finished {
			t.Fatal(entry.Name, state, err)
		}
	}
	return group
}

func TestSentencesOfAnyPhaseAreMarkedAsSeen(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"first.tsv": "a red bus\tलाल बस\n", "second.tsv": "a cat.\tबिल्ली\n", "dev.tsv": "A red  bus\tलाल बस\na bus\tबस\na cat .\tबिल्ली\n",
		"phases.toml": `train.max_steps = 1
			decode.max_pieces = 2
			data.corpora.first = {languages = ["en", "hi"], train = "first.tsv", dev = "dev.tsv"}
			data.corpora.second = {languages = ["en", "hi"], train = "second.tsv"}
			[[phase]]
			corpora = ["first"]
			[[phase]]
			corpora = ["second"]`,
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	group := trainAll(t, planned(t, recipe.Request{Recipe: filepath.Join(dir, "phases.toml")}))
	for i, want := range []string{"seen\n\n\n", "seen\n\nseen\n"} {
		got, err := os.ReadFile(group.Runs[i].SeenPath(corpus.Dev, corpus.Direction{From: "en", To: "hi"}))
		if must(t, err); string(got) != want {
			t.Errorf("phase %d marked %q", i+1, got)
		}
	}
}
