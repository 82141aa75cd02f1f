//go:build bench

package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"anuvad/experiments/client"
	"anuvad/experiments/corpus"
	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

var toHindi = corpus.Direction{From: "en", To: "hi"}

type cost struct{ seconds, peakMB float64 }

func measured(t *testing.T, command *exec.Cmd) ([]byte, cost) {
	var problems bytes.Buffer
	command.Stderr = &problems
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &problems)
	}
	return output, cost{time.Since(start).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func anuvadCommand(arguments ...string) *exec.Cmd {
	return exec.Command(filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), arguments...)
}

func withTransformers(t *testing.T, question map[string]any) ([][]messages.Object, cost) {
	text, err := json.Marshal(question)
	runtest.Check(t, err)
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/time_transformers.py")
	python.Stdin = bytes.NewReader(text)
	text, whole := measured(t, python)
	var answer struct {
		Seconds float64
		Objects [][]messages.Object
	}
	runtest.Check(t, json.Unmarshal(text, &answer))
	return answer.Objects, cost{answer.Seconds, whole.peakMB}
}

// race alternates the two, and compares their best rounds. anuvad's time includes its start-up, and transformers' does not.
func race(t *testing.T, photos int, ours, theirs func() cost) {
	a, b := ours(), theirs()
	a.seconds, b.seconds = min(a.seconds, ours().seconds), min(b.seconds, theirs().seconds)
	t.Logf("%d photos: %.2f a second in %.0f MB; transformers %.2f in %.0f MB: %.2f times (target 2, in no more memory)",
		photos, float64(photos)/a.seconds, a.peakMB, float64(photos)/b.seconds, b.peakMB, b.seconds/a.seconds)
	if b.seconds < 2*a.seconds || a.peakMB > b.peakMB {
		t.Error("missed")
	}
}

func realData(t *testing.T, parts ...string) string {
	if os.Getenv("ANUVAD_TEST_DATA") == "" {
		t.Skip("ANUVAD_TEST_DATA does not name the real corpora")
	}
	return filepath.Join(append([]string{os.Getenv("ANUVAD_TEST_DATA")}, parts...)...)
}

func TestTargetTagging(t *testing.T) {
	const count, threshold = 16, 0.7
	photos, err := photo.List(realData(t, "vg", "images"), 0)
	runtest.Check(t, err)
	photos = photos[len(photos)-count:]
	detector, err := client.FindDetector(t.Context(), client.DefaultDetector, hub.Options{})
	runtest.Check(t, err)
	var printed []byte
	var theirs [][]messages.Object
	race(t, count, func() (c cost) {
		printed, c = measured(t, anuvadCommand(append([]string{"tag", "--json", "--most", "100"}, photos...)...))
		return c
	}, func() (c cost) {
		theirs, c = withTransformers(t, map[string]any{"Model": detector.Detector, "Photos": photos, "Threshold": threshold})
		return c
	})
	objects := 0
	for i, line := range slices.Collect(bytes.Lines(printed)) {
		var ours messages.Detection
		runtest.Check(t, json.Unmarshal(line, &ours))
		objects += len(theirs[i])
		// The two decode JPEG with different rounding. On the same pixels, `make oracle` allows no such difference.
		for _, object := range slices.Concat(unmatched(ours.Objects, theirs[i]), unmatched(theirs[i], ours.Objects)) {
			if t.Logf("%s: only one side has a %s at %.3f", photo.ID(photos[i]), object.Class, object.Score); object.Score > threshold+0.05 {
				t.Error("that is not near the threshold")
			}
		}
	}
	t.Logf("transformers found %d objects", objects)
}

// unmatched returns the least sure objects of each class that others has fewer of. Both are best first.
func unmatched(objects, others []messages.Object) (extra []messages.Object) {
	left := map[string]int{}
	for _, other := range others {
		left[other.Class]++
	}
	for _, object := range objects {
		if left[object.Class]--; left[object.Class] < 0 {
			extra = append(extra, object)
		}
	}
	return extra
}

// exactCaptions counts a split's captions that equal their references, among the rows that choose takes.
func exactCaptions(t *testing.T, r run.Run, name string, choose func(english string) bool) (right, all int) {
	split, err := r.ReadSplit(name, toHindi)
	runtest.Check(t, err)
	for i, output := range split.Output {
		if choose(split.Source[i]) {
			if all++; strings.TrimSpace(output) == strings.TrimSpace(split.References[0][i]) {
				right++
			}
		}
	}
	return right, all
}

func everyRow(string) bool { return true }

func TestTargetCaptionsOfRealPhotos(t *testing.T) {
	source, err := corpus.Find(realData(t, "vg", "hvg", "hindi-visual-genome-train.txt"), toHindi)
	runtest.Check(t, err)
	set, err := source.Load(toHindi)
	runtest.Check(t, err)
	var rows string
	var photos []string
	for i, region := range source.Regions(set.Rows) {
		if region.Path != "" {
			box := strings.ReplaceAll(photo.FormatBox(region.Box), ",", "\t")
			rows, photos = rows+fmt.Sprintf("%s\t%s\t%s\t%s\n", region.Image, box, set.Rows[i].Source, set.Rows[i].Target), append(photos, region.Path)
		}
	}
	data, dir := t.TempDir(), filepath.Join(t.TempDir(), "by-heart")
	for _, name := range []string{"train.txt", "dev.txt"} {
		runtest.Check(t, os.WriteFile(filepath.Join(data, name), []byte(rows), 0o600))
	}
	measured(t, anuvadCommand("train", "caption", "--data", data, "--set", "data.images="+realData(t, "vg", "images"),
		"--set", "train.validate_every=60", "--set", "train.max_epochs=400", // an epoch is three steps
		"--runs", filepath.Dir(dir), "--name", filepath.Base(dir)))
	r, err := run.Open(dir)
	runtest.Check(t, err)

	t.Run("by heart", func(t *testing.T) {
		right, all := exactCaptions(t, r, corpus.Dev, everyRow)
		if t.Logf("%d of %d training captions are exactly right (target all)", right, all); right < all {
			t.Error("missed")
		}
	})
	t.Run("features", func(t *testing.T) {
		encoder, err := hub.Fetch(t.Context(), "microsoft/resnet-50", hub.ModelFiles, hub.Options{})
		runtest.Check(t, err)
		race(t, len(photos), func() cost {
			evaluate := anuvadCommand("evaluate", dir, "--data", filepath.Join(data, "dev.txt"))
			evaluate.Env = append(os.Environ(), "XDG_CACHE_HOME="+t.TempDir(), "HF_HUB_CACHE="+filepath.Join(encoder, "..", "..", ".."))
			_, c := measured(t, evaluate)
			return c
		}, func() cost {
			_, c := withTransformers(t, map[string]any{"Model": encoder, "Photos": photos, "BF16": r.Status().Precision == "bf16"})
			return c
		})
	})
	t.Run("a moved box", func(t *testing.T) {
		t.Setenv("ANUVAD_ENGINE", filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad-engine"))
		engine := client.New("auto")
		defer engine.Close()
		var times []time.Duration
		for _, path := range photos[:10] {
			for move := range 11 {
				start := time.Now()
				box := image.Rect(0, 0, 150, 120).Add(image.Pt(12*move, 8*move))
				captions, err := engine.Caption(t.Context(), client.Model{Run: r, Direction: toHindi}, []photo.Region{{Path: path, Box: box}})
				if err != nil || captions[0].Text == "" {
					t.Fatal(captions, err)
				}
				if move > 0 {
					times = append(times, time.Since(start))
				}
			}
		}
		slices.Sort(times)
		if t.Logf("median %v, slowest of 100 %v (target 50ms)", times[50], times[99]); times[99] > 50*time.Millisecond {
			t.Error("missed")
		}
	})
}

func TestTargetCaptionsOfUnseenScenes(t *testing.T) {
	runs := t.TempDir()
	measured(t, anuvadCommand("train", "caption", "--set", "region.input=fused,crop", "--runs", runs))
	group, err := run.Find(runs, "caption")
	runtest.Check(t, err)
	// A caption of one object has at most four words.
	needsContext := func(english string) bool { return len(strings.Fields(english)) > 4 }
	fused, crop := group.Runs[0].Run, group.Runs[1].Run
	right, all := exactCaptions(t, fused, corpus.Test, everyRow)
	withContext, some := exactCaptions(t, fused, corpus.Test, needsContext)
	without, _ := exactCaptions(t, crop, corpus.Test, needsContext)
	t.Logf("%d of %d test captions are exactly right (target 90%%); of the %d that name a neighbour, %d, and %d from crops", right, all, some, withContext, without)
	if 10*right < 9*all || withContext <= without {
		t.Error("missed")
	}
}
