package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"anuvad/experiments/run/runtest"
)

func FuzzQuery(f *testing.F) {
	for _, filter := range []string{"length=2-9", "frequency=1+", "ngram=a b", "marked=x", "line=3", "differ"} {
		f.Add(filter, "lāla बस")
	}
	c := mustOpen(f, captions.request(f))
	all := mustSelect(f, c, Query{}).Sentences
	f.Fuzz(func(t *testing.T, filter, search string) {
		s, err := c.Start("", "", Query{Filters: []string{filter}, Search: search})
		if err != nil {
			return
		}
		left := all
		for _, i := range s.Sentences {
			at := slices.Index(left, i)
			if left = left[at+1:]; at < 0 || s.Sentence(i).Line != i+1 {
				t.Fatalf("%v is not a part of %v", s.Sentences, all)
			}
		}
	})
}

// Whatever a crash or an editor left in the file, the next mark is kept.
func FuzzMarkFile(f *testing.F) {
	f.Add(`{"add":{"id":"a","line":3,"category":"omission"}}` + "\n" + `{"remove":"a"}` + "\n" + `{"add":{"id":`)
	f.Fuzz(func(t *testing.T, content string) {
		path := filepath.Join(t.TempDir(), "marks.jsonl")
		runtest.Check(t, os.WriteFile(path, []byte(content), 0o600))
		runtest.Check(t, appendMarkEntry(path, markEntry{Add: &Mark{ID: path}}))
		if marks, err := readMarkFile(path); err != nil || len(marks) == 0 || marks[len(marks)-1].ID != path {
			t.Fatalf("got %+v, %v", marks, err)
		}
	})
}
