package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// useEmptyCache returns the folder that prepared files will be in.
func useEmptyCache(t *testing.T) string {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	return filepath.Join(cache, "anuvad", "prepared")
}

func preparedFiles(t *testing.T, dir string) map[string]os.FileInfo {
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	files := map[string]os.FileInfo{}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return filepath.Ext(path) == ".lock" }) {
		files[path], err = os.Stat(path)
		must(t, err)
	}
	return files
}

const cachedRows = 4096

// cacheableCorpus has cachedRows good rows, then a blank one and a long one.
func cacheableCorpus(t *testing.T) string {
	data := t.TempDir()
	for language, words := range map[string][]string{"en": english, "hi": hindi} {
		var text strings.Builder
		for i := range cachedRows {
			fmt.Fprintln(&text, strings.Repeat(fmt.Sprint(words[i%8], " ", words[i/8%8], " ", words[i/64%8], " ", words[i/512], " "), 4))
		}
		must(t, os.WriteFile(filepath.Join(data, "dev."+language), []byte(words[0]+"\n"), 0o600))
		text.WriteString("\n" + strings.Repeat(words[0]+" ", 500) + "\n")
		must(t, os.WriteFile(filepath.Join(data, "train."+language), []byte(text.String()), 0o600))
	}
	return data
}

func createRun(t *testing.T, data string, sets ...string) run.Run {
	plan, err := recipe.Expand(recipe.Request{Recipe: "scenes", Data: data, Sets: append([]string{"model.layers=1", "model.positions=40",
		"decode.max_pieces=3", "train.batch_sentences=8", "train.threads=1", "train.max_steps=3"}, sets...)})
	must(t, err)
	group, err := run.Create(t.TempDir(), "cached", plan)
	must(t, err)
	return group.Runs[0].Run
}

// readyToEncode takes a run as far as its examples, which are not yet gathered.
func readyToEncode(t *testing.T, dir string) (*run.Job, *examples, []heldOut) {
	job, err := run.Claim(dir)
	must(t, err)
	s, dev, err := prepare(t.Context(), job, "cpu")
	must(t, err)
	all := &examples{system: s}
	t.Cleanup(func() {
		all.close()
		s.close()
		must(t, job.Finish(run.Stopped, ""))
	})
	return job, all, dev
}

func TestTrainingIsTheSameWhateverTheCacheHolds(t *testing.T) {
	dir, data := useEmptyCache(t), cacheableCorpus(t)
	train := func(sets ...string) (weights []byte, events string) {
		r := createRun(t, data, sets...)
		if state, err := Train(t.Context(), r.Dir, "cpu"); state != run.Finished {
			t.Fatal(state, err)
		}
		weights, err := os.ReadFile(r.BestPath())
		must(t, err)
		log, err := os.ReadFile(filepath.Join(r.Dir, "events.jsonl"))
		must(t, err)
		if events = string(log); !strings.Contains(events, "1 bad rows left out") || !strings.Contains(events, fmt.Sprint("the first at line ", cachedRows+2)) {
			t.Errorf("the rows left out are not in %s", events)
		}
		return weights, events
	}
	want, _ := train()
	made := preparedFiles(t, dir)
	if got, _ := train(); len(made) != 2 || !bytes.Equal(got, want) || !maps.EqualFunc(made, preparedFiles(t, dir), os.SameFile) {
		t.Errorf("the second run did not reuse %v to the same end", made)
	}
	for path, info := range made {
		must(t, os.Truncate(path, info.Size()/2))
	}
	if got, _ := train(); !bytes.Equal(got, want) {
		t.Error("truncated files changed the weights")
	}
	train("model.positions=39")
	train("vocabulary.kind=word")
	if files := preparedFiles(t, dir); len(files) != 5 {
		t.Errorf("another limit needs other pairs, and another vocabulary both files, but there are %d", len(files))
	}
	t.Setenv("XDG_CACHE_HOME", filepath.Join(data, "dev.en")) // not a folder
	if got, events := train(); !bytes.Equal(got, want) || !strings.Contains(events, "could not be cached") {
		t.Errorf("with no cache, the weights changed or nothing was said: %s", events)
	}
}

func TestPairsAreEncodedInTheOrderOfTheFile(t *testing.T) {
	useEmptyCache(t)
	data := cacheableCorpus(t)
	job, all, _ := readyToEncode(t, createRun(t, data).Dir)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, _, err := all.gather(stopped, job); !errors.Is(err, context.Canceled) {
		t.Fatalf("a request to stop gave %v", err)
	}
	_, _, err := all.gather(t.Context(), job)
	must(t, err)
	text, err := os.ReadFile(filepath.Join(data, "train.en"))
	must(t, err)
	for i, line := range strings.Split(string(text), "\n")[:cachedRows] {
		if pair, err := all.pair(i); err != nil || all.system.vocabulary.Decode(pair.Source) != line {
			t.Fatalf("pair %d is %v, %v", i, pair, err)
		}
	}
}

func TestEncodedPairsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]int32{300, 65_535, 65_537, 250_054}).Draw(t, "limit")
		side := rapid.SliceOf(rapid.Int32Range(0, limit-1))
		want := rapid.SliceOfN(rapid.SliceOfN(side, 2, 2), 0, 3*pairsPerMark).Draw(t, "pairs")
		var content bytes.Buffer
		writer := newPairWriter(&content, int(limit))
		var err error
		for _, pair := range want {
			err = errors.Join(err, writer.add(pair[0], pair[1]))
		}
		err = errors.Join(err, writer.finish())
		pairs, openErr := openPairs(inMemory(content.Bytes()))
		if err = errors.Join(err, openErr); err != nil || pairs.count() != len(want) {
			t.Fatal(pairs, err)
		}
		for i, pair := range want {
			if source, target, err := pairs.read(i); err != nil || !slices.Equal(source, pair[0]) || !slices.Equal(target, pair[1]) {
				t.Fatal(i, source, target, err)
			}
		}
	})
}

func TestAPreparedFileIsMadeOnceAndOnlyWhole(t *testing.T) {
	dir, cache := useEmptyCache(t), preparedCache{waiting: func() {}}
	var writes atomic.Int32
	read := func() {
		file, err := cache.open(t.Context(), "key", func(w io.Writer) error {
			writes.Add(1)
			_, err := io.WriteString(w, "content")
			return err
		})
		if err != nil {
			t.Error(err)
			return
		}
		defer file.Close()
		if content, err := io.ReadAll(file); string(content) != "content" {
			t.Errorf("got %q, %v", content, err)
		}
	}
	_, err := cache.open(t.Context(), "key", func(w io.Writer) error {
		_, _ = io.WriteString(w, "cont")
		return io.ErrShortWrite
	})
	if !errors.Is(err, io.ErrShortWrite) || len(preparedFiles(t, dir)) > 0 {
		t.Errorf("a failed write gave %v, and left %v", err, preparedFiles(t, dir))
	}
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(read)
	}
	readers.Wait()
	for path := range preparedFiles(t, dir) {
		content, err := os.ReadFile(path)
		must(t, err)
		content[2]++
		must(t, os.WriteFile(path, content, 0o600))
	}
	if read(); writes.Load() != 2 {
		t.Errorf("it was written %d times, for four readers and then damage", writes.Load())
	}
}

func TestEvictionSparesTheRecentAndTheOpen(t *testing.T) {
	dir, day := t.TempDir(), 24*time.Hour
	for name, age := range map[string]time.Duration{"new": day, "older": 2 * day, "stale": 31 * day, "open": 40 * day} {
		path := filepath.Join(dir, name)
		must(t, writeChecked(path, func(w io.Writer) error { _, err := w.Write(make([]byte, 96)); return err }))
		if name == "open" {
			file, err := openChecked(path)
			must(t, err)
			defer file.Close()
		}
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	for _, step := range []struct {
		room int64
		gone string
		left int
	}{{1000, "stale", 3}, {150, "older", 2}} {
		evict(dir, step.room)
		if left := preparedFiles(t, dir); len(left) != step.left || left[filepath.Join(dir, step.gone)] != nil {
			t.Errorf("room for %d left %v", step.room, slices.Collect(maps.Keys(left)))
		}
	}
}

func TestASampleIsBoundedAndEven(t *testing.T) {
	var all []string
	for i := range 10_000 {
		all = append(all, fmt.Sprintf("क%04d", i))
	}
	for _, c := range []struct{ sentences, characters, want int }{{10_000, 50_000, 10_000}, {1000, 50_000, 1000}, {10_000, 5000, 1000}} {
		s := newSample(c.sentences, c.characters)
		for _, sentence := range all {
			s.offer(sentence)
		}
		early, _ := slices.BinarySearch(slices.Sorted(slices.Values(s.sentences)), all[len(all)/2])
		if len(s.sentences) != c.want || max(early, c.want-early) > c.want*55/100 || c.want == len(all) && !slices.Equal(s.sentences, all) {
			t.Errorf("%+v kept %d, with %d from the first half", c, len(s.sentences), early)
		}
	}
}

func TestTranslatedTextLeavesOutHeldOutReferences(t *testing.T) {
	dir, data := useEmptyCache(t), cacheableCorpus(t)
	text, err := os.ReadFile(filepath.Join(data, "train.hi"))
	must(t, err)
	second := strings.Split(string(text), "\n")[1]
	must(t, os.WriteFile(filepath.Join(data, "dev.hi"), []byte(second+"\n"), 0o600))
	job, all, _ := readyToEncode(t, createRun(t, data).Dir)
	for _, synthetic := range []string{"", "en"} {
		all.system.recipe.Sources[slices.IndexFunc(job.Resolved.Sources, func(s corpus.Source) bool { return s.Split == corpus.Train })].Synthetic = synthetic
		_, notes, err := all.gather(t.Context(), job)
		must(t, err)
		if left := strings.Contains(fmt.Sprint(notes), "1 rows left out, since each is a reference of a held-out split. The first is at line 2"); left != (synthetic != "") {
			t.Errorf("with synthetic %q, the notes are %q and the cache has %d files", synthetic, notes, len(preparedFiles(t, dir)))
		}
	}
}
