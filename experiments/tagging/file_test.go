package tagging

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
)

var settings = Settings{Format: recordFormat, Detector: "detr", Checksum: "a", Threshold: 0.7, Most: 10, Precision: "fp32"}

// fakeEngine sees in a photo the classes that its name lists after a number, as in 3+cat+dog.jpg.
type fakeEngine struct{ asked []string }

func (e *fakeEngine) Detect(_ context.Context, request messages.Detect) (detections []messages.Detection, _ error) {
	for _, path := range request.Photos {
		var detection messages.Detection
		id := photoAt(path).ID
		for _, class := range strings.Split(id, "+")[1:] {
			detection.Objects = append(detection.Objects, messages.Object{Class: class})
		}
		e.asked, detections = append(e.asked, id), append(detections, detection)
	}
	return detections, nil
}

// tag returns the image ids that the engine was asked about.
func tag(out string, s Settings, paths ...string) ([]string, error) {
	file, err := Open(out, s)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var photos []Photo
	for _, path := range paths {
		photos = append(photos, photoAt(path))
	}
	if photos, err = file.Lacking(photos); err != nil {
		return nil, err
	}
	var engine fakeEngine
	err = Detect(context.Background(), &engine, messages.Detect{}, photos, func(tagged []Tagged, _ []Failure) error { return file.Add(tagged) })
	return engine.asked, err
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, mention string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), mention) {
		t.Errorf("got %v, want an error with %q", err, mention)
	}
}

func TestAKillAtAnyByteCostsOnlyTheUnfinishedLines(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		out := filepath.Join(dir, "tags.tsv")
		_ = os.Remove(out)
		var paths, ids []string
		want := ""
		for i, classes := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]string{"cat", "teddy bear"}), 0, 3), 1, 8).Draw(r, "classes") {
			id := strings.Join(append([]string{fmt.Sprint(i)}, classes...), "+")
			ids, paths, want = append(ids, id), append(paths, id+".jpg"), want+id+"\t"+strings.Join(classes, ",")+"\n"
		}
		if _, err := tag(out, settings, paths...); err != nil || read(out) != want {
			r.Fatalf("got %v and %q, want %q", err, read(out), want)
		}
		kept := want[:rapid.IntRange(0, len(want)).Draw(r, "bytes")]
		write(t, out, kept)
		write(t, out+".jsonl", read(out+".jsonl")+rapid.SampledFrom([]string{"", `{"id":"9`}).Draw(r, "torn record"))
		for _, lacking := range [][]string{ids[strings.Count(kept, "\n"):], nil} {
			if asked, err := tag(out, settings, paths...); err != nil || read(out) != want || !slices.Equal(asked, lacking) {
				r.Fatalf("got %v and %q after asking for %q", err, read(out), asked)
			}
		}
	})
}

func TestAnEditedFileIsResumed(t *testing.T) {
	out := filepath.Join(t.TempDir(), "tags.tsv")
	photos := []string{"1+cat.jpg", "2.jpg", "3+dog.jpg"}
	_, _ = tag(out, settings, photos...)
	write(t, out, "\ufeff1+cat\tcat\r\n\r\n3+dog\tdog\r\n")
	if asked, err := tag(out, settings, photos...); err != nil || !slices.Equal(asked, []string{"2"}) {
		t.Errorf("it asked for %q, %v", asked, err)
	}
}

func TestSettingsNeverMix(t *testing.T) {
	out := filepath.Join(t.TempDir(), "tags.tsv")
	_, _ = tag(out, settings, "1+cat.jpg")
	for flag, change := range map[string]func(*Settings){
		"--detector detr, and": func(s *Settings) { s.Detector, s.Checksum = "other", "b" },
		"its files changed":    func(s *Settings) { s.Checksum = "b" },
		"--threshold 0.7":      func(s *Settings) { s.Threshold = 0.9 },
		"--most 10":            func(s *Settings) { s.Most = 3 },
		"--precision fp32":     func(s *Settings) { s.Precision = "bf16" },
	} {
		other := settings
		change(&other)
		_, err := tag(out, other, "2.jpg")
		wantError(t, err, flag)
	}
	moved := settings
	moved.Detector = "elsewhere/detr"
	if _, err := tag(out, moved, "3.jpg"); err != nil || read(out) != "1+cat\tcat\n3\t\n" {
		t.Errorf("a moved detector gave %v and %q", err, read(out))
	}
	_ = os.Remove(out)
	moved.Most = 3
	if _, err := tag(out, moved, "3.jpg"); err != nil || !strings.Contains(read(out+".jsonl"), `"most":3`) {
		t.Errorf("starting afresh gave %v and %q", err, read(out+".jsonl"))
	}
}

func TestTheChecksumCoversEveryFileOfADetector(t *testing.T) {
	dir, sums := t.TempDir(), map[string]bool{}
	for _, changed := range hub.ModelFiles {
		for _, name := range hub.ModelFiles {
			write(t, filepath.Join(dir, name), fmt.Sprint(name == changed))
		}
		s, _ := SettingsOf("detr", messages.Detect{Detector: dir})
		sums[s.Checksum] = true
	}
	if len(sums) != len(hub.ModelFiles) {
		t.Errorf("the checksums are %v", sums)
	}
}

func TestOthersFilesAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "tags.tsv")
	refused := func(path, content, mention string) {
		t.Helper()
		write(t, path, content)
		_, err := tag(out, settings, "2.jpg")
		if wantError(t, err, mention); read(path) != content {
			t.Errorf("%q became %q", content, read(path))
		}
		_ = os.Remove(path)
	}
	refused(out, "11\tchair\n17\tt", "no "+out+".jsonl")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("a refusal left %v", left)
	}
	refused(out+".jsonl", "{\"mine\":1}\n", "not the record")
	_, _ = tag(out, settings, "1+cat.jpg")
	refused(out, "1+cat\tcat\n11\tchair\n", "line 2 was not written")
	refused(out, "notes", "line 1 was not written")

	_, err := tag(dir, settings)
	wantError(t, err, "not a plain file")
	_, err = tag(out+".gz", settings)
	wantError(t, err, "gzipped")
	first, _ := Open(out, settings)
	defer first.Close()
	_, err = tag(out, settings)
	wantError(t, err, "another anuvad tag")
}

func TestWhatALineCannotHoldIsRefused(t *testing.T) {
	out := filepath.Join(t.TempDir(), "tags.tsv")
	for mention, paths := range map[string][]string{"same image id": {"a/1.jpg", "b/1.png"}, "in its name": {"a\tb.jpg"}, "has a comma": {"1+tabby, cat.jpg"}} {
		_, err := tag(out, settings, paths...)
		if wantError(t, err, mention); read(out) != "" {
			t.Errorf("%q wrote %q", paths, read(out))
		}
	}
}
