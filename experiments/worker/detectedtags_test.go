package worker

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
)

func TestAnImageIDMustNameOnePhoto(t *testing.T) {
	genome := func(photo string) corpus.Source {
		dir := t.TempDir()
		rows := filepath.Join(dir, "train.txt")
		must(t, os.WriteFile(rows, []byte("7\t1\t2\t3\t4\tbus\tबस\n"), 0o600))
		must(t, os.WriteFile(filepath.Join(dir, "7.jpg"), []byte(photo), 0o600))
		return corpus.Source{Corpus: "vg", Split: corpus.Train, Languages: []string{"en", "hi"}, Format: corpus.VisualGenome, Files: []string{rows}, Images: []string{dir}}
	}
	if _, photos, err := photosByContent(t.Context(), []corpus.Source{genome("bus"), genome("bus")}, func(string) {}); err != nil || len(photos) != 1 {
		t.Errorf("two copies of a photo gave %v, %v", photos, err)
	}
	if _, _, err := photosByContent(t.Context(), []corpus.Source{genome("bus"), genome("cat")}, func(string) {}); err == nil || !strings.Contains(err.Error(), "id 7 names two") {
		t.Errorf("two photos gave %v", err)
	}
}
