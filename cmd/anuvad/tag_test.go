package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/run/runtest"
)

// TestMain lets the test binary stand in for the engine.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "serve" {
		m.Run()
		return
	}
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); ; {
		var request messages.Request
		if in.Decode(&request) != nil || out.Encode(fakeAnswer(request)) != nil {
			return
		}
	}
}

// fakeAnswer captions a region with its box, and never ends a caption.
func fakeAnswer(request messages.Request) messages.Response {
	if request.Detect != nil {
		return fakeDetections(*request.Detect)
	}
	return messages.Response{Translations: []messages.Translation{{Text: photo.FormatBox(request.Regions[0].Box), Unfinished: true}}}
}

// fakeDetections reads a photo as a list of classes, which score 0.9, 0.8 and so on.
func fakeDetections(request messages.Detect) (response messages.Response) {
	for _, path := range request.Photos {
		var detection messages.Detection
		content, _ := os.ReadFile(path)
		for i, class := range strings.Fields(string(content)) {
			if score := float64(9-i) / 10; class == "broken" {
				detection.Error = path + " is broken"
			} else if score > request.Threshold && i < request.Most {
				detection.Objects = append(detection.Objects, messages.Object{Class: class, Score: score, Box: [4]float64{1, 2, 30.4, 40}})
			}
		}
		response.Detections = append(response.Detections, detection)
	}
	return response
}

// regionCorpus has rows for the images 1 to 4 in vg, and all but the last of their photos in photos.
func regionCorpus(t *testing.T) string {
	rows := ""
	for _, id := range []string{"1", "2", "3", "4", "1"} {
		rows += id + "\t0\t0\t5\t5\ta ball\tगेंद\n"
	}
	dir, files := t.TempDir(), fstest.MapFS{}
	for name, text := range map[string]string{
		"vg/hindi-visual-genome-train.txt": rows, "model.pkl": "weights", "detr/model.safetensors": "weights",
		"photos/1.jpg": "cat dog cat", "photos/2.jpg": "", "photos/3.jpg": "broken", "red\x1b[31m.jpg": "cup",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	runtest.Check(t, os.CopyFS(dir, files))
	return dir
}

func fakeTag(t *testing.T) func(arguments string) (string, error) {
	self, err := os.Executable()
	runtest.Check(t, err)
	t.Setenv("ANUVAD_ENGINE", self)
	t.Chdir(regionCorpus(t))
	return func(arguments string) (string, error) {
		return inProcess(append([]string{"tag", "--detector", "model.pkl"}, strings.Fields(arguments)...)...)
	}
}

func TestTagPrintsObjects(t *testing.T) {
	tag := fakeTag(t)
	for arguments, want := range map[string]string{
		"photos/1.jpg photos/2.jpg --most 2": "photos/1.jpg\n  cat  0.900  1,2,30,40\n  dog  0.800  1,2,30,40\nphotos/2.jpg\n  no objects above 0.5\n",
		"red\x1b[31m.jpg":                    "red\ufffd[31m.jpg\n  cup  0.900  1,2,30,40\n",
		"photos/1.jpg photos/2.jpg --threshold 0.85 --json": `{"id":"1","image":"photos/1.jpg","tags":["cat"],"objects":[{"class":"cat","score":0.9,"box":[1,2,30.4,40]}]}` +
			"\n" + `{"id":"2","image":"photos/2.jpg","tags":[],"objects":[]}` + "\n",
	} {
		if got, err := tag(arguments); err != nil || got != want {
			t.Errorf("%q gave %v and\n%s", arguments, err, got)
		}
	}
	if got, err := tag("photos absent.jpg"); exitCode(err) != 1 || !strings.Contains(got, "photos/2.jpg") || strings.Contains(got, "photos/3.jpg") {
		t.Errorf("with a broken photo: %v and\n%s", err, got)
	}
}

func TestTagResumesACorpusAndRecordsNoFailure(t *testing.T) {
	tag := fakeTag(t)
	const arguments = "--data vg --images photos --out vg/tags.tsv"
	summary, err := tag(arguments)
	if tags, _ := os.ReadFile("vg/tags.tsv"); err != nil || string(tags) != "1\tcat,dog,cat\n2\t\n" || summary != "vg/tags.tsv: 2 photos tagged, 1 missing, 1 broken, 0 there before\n" {
		t.Errorf("got %v, %q and %q", err, summary, tags)
	}
	runtest.Check(t, os.WriteFile("photos/4.jpg", []byte("bus"), 0o666))
	runtest.Check(t, os.Remove("photos/1.jpg"))
	summary, err = tag(arguments + " --json")
	var result tagResult
	if json.Unmarshal([]byte(summary), &result) != nil || result.Tagged != 1 || result.Earlier != 2 || len(result.Missing) != 0 || result.Broken[0].Line != 3 {
		t.Errorf("again: got %v and %s", err, summary)
	}
}

func TestTagRefusesMistakes(t *testing.T) {
	tag := fakeTag(t)
	for arguments, mention := range map[string]string{
		"": "name either", "photos --data vg": "name either", "photos --images photos": "goes with --data",
		"photos --threshold 70": "from 0 to 1", "photos --threshold NaN": "from 0 to 1", "photos --most 0": "1 or more",
		"photos --precision fp16": "fp32 or bf16", "photos --device tpu": "not a device", "photos --detector modle.pkl": "checkpoint cannot be read",
		"photos --detector detr/model.safetensors": "name the model's folder",
	} {
		if _, err := tag(arguments); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%q gave %v", arguments, err)
		}
	}
}
