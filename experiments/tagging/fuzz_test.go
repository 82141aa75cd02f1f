package tagging

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Resuming keeps every whole line, and a refusal changes nothing.
func FuzzTagJournal(f *testing.F) {
	seed := filepath.Join(f.TempDir(), "tags.tsv")
	if _, err := tag(seed, settings, "1+cat+dog.jpg", "2.jpg"); err != nil {
		f.Fatal(err)
	}
	f.Add(read(seed)+"3+c", read(seed+".jsonl")+`{"id"`)
	f.Fuzz(func(t *testing.T, tags, record string) {
		path := filepath.Join(t.TempDir(), "tags.tsv")
		for name, content := range map[string]string{path: tags, path + ".jsonl": record} {
			if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		file, err := Open(path, settings)
		if err != nil {
			if read(path) != tags || read(path+".jsonl") != record {
				t.Fatalf("the files were changed, though %v", err)
			}
			return
		}
		defer file.Close()
		if got := read(path); got != tags[:strings.LastIndexByte(tags, '\n')+1] {
			t.Fatalf("the tags became %q", got)
		}
	})
}
