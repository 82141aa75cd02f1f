//go:build bench

package bench

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/scenes"
)

// streamScenes reads and unifies a corpus of some copies of the scenes, and returns the time and the most live memory.
func streamScenes(t *testing.T, copies int) (pairs int, took time.Duration, megabytes float64) {
	folder := t.TempDir()
	for _, language := range []string{"en", "ml"} {
		var text []byte
		for _, scene := range scenes.Generate(1, corpus.Train) {
			text = append(text, scene.Caption(language)+"\n"...)
		}
		if err := os.WriteFile(filepath.Join(folder, "train."+language), bytes.Repeat(text, copies), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	before, start := float64(memory.HeapAlloc), time.Now()
	source, err := corpus.Find(folder, corpus.Direction{From: "en", To: "ml"})
	if err == nil {
		err = source.Each(source.Direction(), func(row corpus.Row) error {
			indic.Unify(row.Source)
			indic.Unify(row.Target)
			if pairs++; pairs%200_000 == 0 {
				runtime.GC()
				runtime.ReadMemStats(&memory)
				megabytes = max(megabytes, (float64(memory.HeapAlloc)-before)/1e6)
			}
			return nil
		}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return pairs, time.Since(start), megabytes
}

func TestTargetCorpusStreams(t *testing.T) {
	_, small, _ := streamScenes(t, 100)
	pairs, large, megabytes := streamScenes(t, 1000)
	ratio := large.Seconds() / small.Seconds()
	t.Logf("reading and unifying %d pairs: %.2f s, %.1f times a tenth of them (target: at most 15), holding %.1f MB (target: under 5)",
		pairs, large.Seconds(), ratio, megabytes)
	if ratio > 15 || megabytes >= 5 {
		t.Error("reading a corpus must take linear time and constant memory")
	}
}
