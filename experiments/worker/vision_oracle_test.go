//go:build oracle

package worker

import (
	"bytes"
	"encoding/json"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/textfile"
	"anuvad/models/detection"
	"anuvad/models/detr"
	"anuvad/models/resnet"
)

// realPhotos returns every nth of the Visual Genome photos, and a model's folder.
func realPhotos(t *testing.T, nth int, model string) (photos []string, folder string) {
	all, _ := filepath.Glob(filepath.Join(os.Getenv("ANUVAD_TEST_DATA"), "vg", "images", "*.jpg"))
	if len(all) == 0 {
		t.Skip("$ANUVAD_TEST_DATA has no vg/images")
	}
	for group := range slices.Chunk(all, nth) {
		photos = append(photos, group[0])
	}
	folder, err := hub.Fetch(t.Context(), model, hub.ModelFiles, hub.Options{})
	Must(t, err)
	return photos, folder
}

func mustOpen(t *testing.T, path string) *image.RGBA {
	picture, err := photo.Open(path)
	Must(t, err)
	return picture
}

// askVision also returns the photos as Pillow decoded them. JPEG leaves the rounding to the decoder, and the networks
// are compared on the same pixels.
func askVision(t *testing.T, task string, paths []string, question map[string]any, answer any) (decoded []*image.RGBA) {
	copies := t.TempDir()
	question["Photos"], question["Copies"] = paths, copies
	text, err := json.Marshal(question)
	Must(t, err)
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/vision_oracle.py", task)
	python.Stdin, python.Stderr = bytes.NewReader(text), os.Stderr
	text, err = python.Output()
	Must(t, err)
	Must(t, json.Unmarshal(text, answer))
	for _, path := range paths {
		theirs, differing := mustOpen(t, filepath.Join(copies, filepath.Base(path)+".png")), 0
		for i, ours := range mustOpen(t, path).Pix {
			if ours != theirs.Pix[i] {
				differing++
			}
			if max(ours, theirs.Pix[i])-min(ours, theirs.Pix[i]) > 4 || differing > len(theirs.Pix)/20 {
				t.Fatalf("%s is not decoded as Pillow does, by byte %d", path, i)
			}
		}
		decoded = append(decoded, theirs)
	}
	return decoded
}

func TestOracleResNetAndPoolingAgreeWithTransformersAndTorchvision(t *testing.T) {
	const side, grid = 448, 3
	paths, folder := realPhotos(t, 13, "microsoft/resnet-50")
	var boxes [][4]int
	for i, path := range paths {
		size := mustOpen(t, path).Rect.Size()
		boxes = append(boxes, [4]int{11 * i, 7 * i, size.X - i*size.X/11, size.Y - i*size.Y/12})
	}
	var want []struct{ Map, Pooled []float32 }
	pictures := askVision(t, "encode", paths, map[string]any{"Model": folder, "Boxes": boxes, "Side": side, "Grid": grid}, &want)
	for i, box := range boxes {
		theirs := resnet.Map{Values: want[i].Map, Side: side / 32, Channels: 2048, Picture: pictures[i].Rect}
		Agree(t, "RoI pooling", theirs.Pool(image.Rect(box[0], box[1], box[2], box[3]), grid), want[i].Pooled, 0)
	}
	for _, backend := range append(Backends(t), Reference) {
		encoder, err := resnet.Open(folder, backend)
		Must(t, err)
		worst := 0.0
		for i, picture := range pictures {
			got, err := encoder.Encode(picture, side)
			Must(t, err)
			worst = max(worst, tensor.RelativeError(got.Values, want[i].Map))
		}
		encoder.Parameters.Close()
		if t.Logf("%+v: the last map's relative error is up to %.2g", backend, worst); !(worst <= 2*Tolerance(backend)) {
			t.Error("that is too much")
		}
	}
}

func TestOracleDETRAgreesWithTransformers(t *testing.T) {
	const threshold = 0.5
	paths, folder := realPhotos(t, 26, "facebook/detr-resnet-50")
	var want [][]detection.Object
	pictures := askVision(t, "detect", paths, map[string]any{"Model": folder, "Threshold": threshold}, &want)
	model, err := detr.Open(folder, tensor.Backend{Device: tensor.CPU, Threads: 1})
	Must(t, err)
	defer model.Close()
	var score, pixels float64
	for i, picture := range pictures {
		got, err := model.Detect(picture, threshold)
		Must(t, err)
		same := slices.EqualFunc(got, want[i], func(a, b detection.Object) bool {
			score = max(score, math.Abs(a.Score-b.Score))
			for k := range a.Box {
				pixels = max(pixels, math.Abs(a.Box[k]-b.Box[k]))
			}
			return a.Class == b.Class
		})
		if !same || len(got) == 0 {
			t.Errorf("%s: got %v, want %v", paths[i], got, want[i])
		}
	}
	if t.Logf("scores differ by up to %.2g, and boxes by %.2g pixels", score, pixels); score > 1e-3 || pixels > 0.1 {
		t.Error("that is too much")
	}
}

// The published tags are Faster R-CNN's, so this measures how well DETR stands in for it.
func TestOracleDETRFindsThePublishedTags(t *testing.T) {
	paths, folder := realPhotos(t, 1, "facebook/detr-resnet-50")
	lines, err := textfile.Read(filepath.Join(os.Getenv("ANUVAD_TEST_DATA"), "vg", "object-tags.tsv"))
	Must(t, err)
	published := map[string][]string{}
	for _, line := range lines {
		id, tags, _ := strings.Cut(line, "\t")
		published[id] = strings.FieldsFunc(tags, func(r rune) bool { return r == ',' })
	}
	s := &server{device: "cpu"}
	defer s.detector.close()
	detections, err := s.detect(messages.Detect{Detector: folder, Photos: paths, Threshold: 0.7, Most: 10})
	Must(t, err)
	both, either := 0, 0
	for i, found := range detections {
		ours, theirs := map[string]bool{}, slices.Compact(slices.Sorted(slices.Values(published[photo.ID(paths[i])])))
		for _, object := range found.Objects {
			ours[object.Class] = true
		}
		either += len(ours) + len(theirs)
		both += len(slices.DeleteFunc(theirs, func(class string) bool { return !ours[class] }))
	}
	f1 := 2 * float64(both) / float64(either)
	if t.Logf("F1 %.3f over %d photos", f1, len(paths)); f1 < 0.6 {
		t.Error("that is under 0.6")
	}
}
