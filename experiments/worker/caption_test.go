package worker

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/models/resnet/resnettest"
)

var (
	paints      = []color.RGBA{{220, 0, 0, 255}, {0, 0, 220, 255}, {0, 200, 0, 255}}
	paintNames  = []string{"लाल", "नीला", "हरा"}
	left, right = image.Rect(0, 0, 40, 60), image.Rect(80, 0, 120, 60)
	enHi        = corpus.Direction{From: "en", To: "hi"}
)

// twoColours writes a Visual Genome of photos with two halves. A caption names the colour in the box and then the
// other, which a crop cannot show. Each split ends with a missing photo, a broken one and a box outside its photo.
func twoColours(t *testing.T) (data string) {
	data = t.TempDir()
	must(t, os.Mkdir(filepath.Join(data, "images"), 0o700))
	rows := ""
	for id := range len(paints) * len(paints) {
		a, b, picture := id%len(paints), id/len(paints), image.NewRGBA(image.Rect(0, 0, 120, 60))
		draw.Draw(picture, picture.Rect, image.NewUniform(paints[b]), image.Point{}, draw.Src)
		draw.Draw(picture, image.Rect(0, 0, 60, 60), image.NewUniform(paints[a]), image.Point{}, draw.Src)
		file, err := os.Create(filepath.Join(data, "images", fmt.Sprint(id, ".png")))
		must(t, err)
		must(t, png.Encode(file, picture))
		must(t, file.Close())
		rows += fmt.Sprintf("%d\t0\t0\t40\t60\tleft\t%s और %s\n%[1]d\t80\t0\t99\t99\tright\t%[3]s और %[2]s\n", id, paintNames[a], paintNames[b])
	}
	rows += "70\t0\t0\t9\t9\tmissing\tनहीं\n71\t0\t0\t9\t9\tbroken\tनहीं\n1\t500\t0\t9\t9\toutside\tनहीं\n"
	for name, text := range map[string]string{"hindi-visual-genome-train.txt": rows, "hindi-visual-genome-dev.txt": rows, "images/71.jpg": "\xff\xd8"} {
		must(t, os.WriteFile(filepath.Join(data, name), []byte(text), 0o600))
	}
	return data
}

func trainCaptioner(t *testing.T, data string, sets ...string) run.Run {
	plan, err := recipe.Expand(recipe.Request{Recipe: "caption", Data: data, Sets: sets})
	must(t, err)
	group, err := run.Create(t.TempDir(), "captioner", plan)
	must(t, err)
	if state, err := Train(t.Context(), group.Dir, "cpu"); state != run.Finished {
		t.Fatal(state, err)
	}
	return group.Runs[0].Run
}

// exactly counts the dev captions that equal their references.
func exactly(t *testing.T, r run.Run, name string) (count int, split run.Split) {
	split, err := r.ReadSplit(name, enHi)
	must(t, err)
	for i, output := range split.Output {
		if output == split.References[0][i] {
			count++
		}
	}
	return count, split
}

func TestTheCaptioner(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	data, encoder := twoColours(t), resnettest.Folder(t, 1)
	sets := []string{"region.encoder=" + encoder, "region.side=128", "model.width=64", "model.dropout=0", "train.threads=1",
		"train.learning_rate=0.005", "train.max_epochs=150", "train.validate_every=50"}
	r := trainCaptioner(t, data, sets...)
	s := &server{device: "cpu"}
	defer s.keepOnly(0)
	ask := func(regions ...photo.Region) messages.Response {
		return s.answer(messages.Request{Run: r.Dir, From: "en", To: "hi", Regions: regions})
	}
	redAndBlue := filepath.Join(data, "images", "3.png")

	t.Run("sees what a crop cannot", func(t *testing.T) {
		fused, _ := exactly(t, r, corpus.Dev)
		crop, _ := exactly(t, trainCaptioner(t, data, append(sets, "region.input=crop")...), corpus.Dev)
		if fused != 18 || crop > 6 {
			t.Errorf("of 18 captions, %d are right, and %d from crops", fused, crop)
		}
	})
	t.Run("learns under R-Drop, sampling and averaging", func(t *testing.T) {
		regularised := append(sets, "model.dropout=0.05", "train.rdrop=1", "train.bpe_dropout=0.02", "train.average_steps=10")
		if count, _ := exactly(t, trainCaptioner(t, data, regularised...), corpus.Dev); count != 18 {
			t.Errorf("of 18 captions, %d are right", count)
		}
	})
	t.Run("keeps and reports the rows that it cannot see", func(t *testing.T) {
		if _, split := exactly(t, r, corpus.Dev); !slices.Equal(split.Output[18:], []string{"", "", ""}) {
			t.Errorf("got %q", split.Output)
		}
		events, err := os.ReadFile(filepath.Join(r.Dir, "events.jsonl"))
		must(t, err)
		for _, want := range []string{"train: 20 of 21 rows have a photo", "train: 3 rows with no usable photo", "line 19, image 70", `"train_pairs":18`} {
			if !strings.Contains(string(events), want) {
				t.Errorf("the events do not say %q", want)
			}
		}
	})
	t.Run("follows a box that moves, alone or among others", func(t *testing.T) {
		regions := []photo.Region{{Path: redAndBlue, Box: left}, {Path: redAndBlue, Box: right}, {Path: redAndBlue}, {Path: redAndBlue + "x", Box: left}}
		together := ask(regions...).Translations
		for i, want := range []string{"लाल और नीला", "नीला और लाल", "", ""} {
			for _, got := range []messages.Translation{ask(regions[i]).Translations[0], together[i]} {
				if got.Text != want || (got.Error != "") != (want == "") {
					t.Errorf("%v gave %+v", regions[i], got)
				}
			}
		}
	})
	t.Run("computes features once", func(t *testing.T) {
		files, _ := filepath.Glob(filepath.Join(cache, "anuvad", "features", "*fused*", "*", "*"))
		for _, file := range files {
			must(t, os.WriteFile(file, make([]byte, 2*2*4*resnettest.Channels), 0o600))
		}
		if count, _ := exactly(t, trainCaptioner(t, data, append(sets, "region.alpha=0.5")...), corpus.Dev); count > 2 {
			t.Errorf("%d captions are right, though the cache holds only zeros", count)
		}
	})
	t.Run("refuses text", func(t *testing.T) {
		if response := s.answer(messages.Request{Run: r.Dir, From: "en", To: "hi", Lines: []string{"left"}}); !strings.Contains(response.Error, "anuvad caption") {
			t.Errorf("got %+v", response)
		}
	})
	t.Run("refuses to go on with other photos or another encoder", func(t *testing.T) {
		group, err := run.Find("", r.Dir)
		must(t, err)
		_, err = group.Apply([]string{"train.max_epochs=200"})
		must(t, err)
		for _, change := range []struct{ from, to, want string }{
			{redAndBlue, filepath.Join(data, "images", "0.png"), "photos are not those"},
			{filepath.Join(resnettest.Folder(t, 2), "model.safetensors"), filepath.Join(encoder, "model.safetensors"), "region.encoder"},
		} {
			must(t, os.Rename(change.from, change.to))
			if _, err := Train(t.Context(), r.Dir, "cpu"); err == nil || !strings.Contains(err.Error(), change.want) {
				t.Errorf("got %v, want %q", err, change.want)
			}
		}
	})
}
