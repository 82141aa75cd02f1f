//go:build oracle

package fasterrcnn

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
	"anuvad/models/detection"
)

const oracleThreshold = 0.05 // Detectron2's own

// observed is what Detectron2 made of a picture.
type observed struct {
	Size                     image.Point
	Features, Logits, Shifts []float32
	Proposals                [][4]float64
	Objects                  []detection.Object
}

func TestOracleANarrowNetworkAgreesWithDetectron2(t *testing.T) {
	upright := photo(t, 1).SubImage(image.Rect(20, 10, 131, 270)).(*image.RGBA) // so that its long side limits it
	pictures := []*image.RGBA{fitted(photo(t, 1)), photo(t, 0), upright}
	checkpoints, want := askDetectron2(t, 50, 8, pictures...)

	fromTrainer := Copy(t, open(t, filepath.Join(checkpoints, "trained.pth"), Reference).parameters)
	for protocol := 2; protocol <= 5; protocol++ {
		path := filepath.Join(checkpoints, fmt.Sprintf("protocol%d.pkl", protocol))
		Agree(t, path, Copy(t, open(t, path, Reference).parameters), fromTrainer, 0)
	}
	for _, backend := range append(Backends(t), Reference) {
		compare(t, open(t, filepath.Join(checkpoints, "trained.pth"), backend), pictures, want)
	}
}

func TestOracleR101AgreesWithDetectron2(t *testing.T) {
	pictures := []*image.RGBA{fitted(photo(t, 0)), photo(t, 0)}
	checkpoints, want := askDetectron2(t, 101, 64, pictures...)
	for _, precision := range []string{"fp32", "auto"} {
		backend, err := tensor.Choose("cpu", precision, 1)
		Must(t, err)
		if precision == "fp32" || backend.BF16 {
			compare(t, open(t, filepath.Join(checkpoints, "protocol4.pkl"), backend), pictures, want)
		}
	}
}

func compare(t *testing.T, m *Model, pictures []*image.RGBA, want []observed) {
	for i, picture := range pictures {
		name := fmt.Sprintf("%+v/%v", m.parameters.Backend(), picture.Rect.Size())
		t.Run(name, func(t *testing.T) { compareStages(t, m, picture, want[i]) })
	}
}

// compareStages checks each stage, so that a fault shows where it starts. The head is given Detectron2's proposals, since a
// near-tie in suppression may fall either way.
func compareStages(t *testing.T, m *Model, picture *image.RGBA, want observed) {
	backend, size := m.parameters.Backend(), fit(picture.Rect.Size())
	if size != want.Size {
		t.Fatalf("resized to %v, want %v", size, want.Size)
	}
	var theirs, ours []candidate
	for _, sides := range want.Proposals {
		theirs = append(theirs, candidate{box: boxOf(sides)})
	}
	theirs = theirs[:min(len(theirs), 4*proposalsAtOnce)]
	var features, logits, shifts []float32
	Must(t, backend.Run(func(s *tensor.Scope) {
		cells := m.features(s, picture, size)
		features, ours = cells.Floats(), m.proposer.propose(s, cells, size)
		logits, shifts = m.judge(s, cells, theirs)
	}))
	objects, err := m.Detect(picture, oracleThreshold)
	Must(t, err)

	leastOverlap, leastShare, tolerance := 0.999, 0.98, 1e-3
	switch {
	case backend.BF16: // seeded weights give neighbours much the same score, so rounding picks another of them
		leastOverlap, leastShare, tolerance = 0.5, 0.7, Tolerance(backend)
	case size != picture.Rect.Size(): // libtorch and Pillow round a few bytes in a thousand differently
		leastOverlap, leastShare, tolerance = 0.95, 0.9, 1e-2
	}
	var proposed, found int
	var scoreError, boxError float64
	for _, sides := range want.Proposals {
		if slices.ContainsFunc(ours, func(c candidate) bool { return c.overlap(boxOf(sides)) > leastOverlap }) {
			proposed++
		}
	}
	classes := map[string]bool{}
	for _, wanted := range want.Objects {
		classes[wanted.Class] = true
		if nearest, overlap := nearestOfItsClass(objects, wanted); overlap > leastOverlap {
			found, scoreError = found+1, max(scoreError, math.Abs(nearest.Score-wanted.Score))
			for side, place := range wanted.Box {
				boxError = max(boxError, math.Abs(nearest.Box[side]-place))
			}
		}
	}
	t.Logf("relative errors: features %.2g, logits %.2g, shifts %.2g", tensor.RelativeError(features, want.Features),
		tensor.RelativeError(logits, want.Logits[:len(logits)]), tensor.RelativeError(shifts, want.Shifts[:len(shifts)]))
	t.Logf("%d of %d proposals; %d of %d objects, of %d classes and scores from %.2f, within %.2g in score and %.2g pixels",
		proposed, len(want.Proposals), found, len(want.Objects), len(classes), want.Objects[len(want.Objects)-1].Score, scoreError, boxError)
	Agree(t, "features", features, want.Features, tolerance)
	Agree(t, "logits", logits, want.Logits[:len(logits)], tolerance)
	Agree(t, "shifts", shifts, want.Shifts[:len(shifts)], tolerance)
	if len(classes) < 2 || len(want.Objects) < mostObjects/2 {
		t.Error("the seeded weights find too little to compare")
	}
	if float64(proposed) < leastShare*float64(max(len(ours), len(want.Proposals))) ||
		float64(found) < leastShare*float64(max(len(objects), len(want.Objects))) || scoreError > 5*tolerance {
		t.Errorf("our %d proposals and %d objects differ too much", len(ours), len(objects))
	}
}

func nearestOfItsClass(objects []detection.Object, wanted detection.Object) (nearest detection.Object, most float64) {
	for _, o := range objects {
		if overlap := boxOf(o.Box).overlap(boxOf(wanted.Box)); o.Class == wanted.Class && overlap > most {
			nearest, most = o, overlap
		}
	}
	return nearest, most
}

// askDetectron2 returns a folder of seeded checkpoints, and what Detectron2 sees with them.
func askDetectron2(t *testing.T, depth, width int, pictures ...*image.RGBA) (string, []observed) {
	output := func(name string, arguments ...string) []byte {
		var complaints strings.Builder // Detectron2 has many, even when all is well
		command := exec.Command(name, arguments...)
		command.Stderr = &complaints
		text, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, &complaints)
		}
		return text
	}
	folder := t.TempDir()
	arguments := []string{"testdata/detectron2_oracle.py", folder, fmt.Sprint(depth), fmt.Sprint(width), fmt.Sprint(oracleThreshold)}
	for i, picture := range pictures { // as PNG, since JPEG decoders differ
		file, err := os.Create(filepath.Join(folder, fmt.Sprint(i, ".png")))
		Must(t, err)
		Must(t, png.Encode(file, picture))
		Must(t, file.Close())
		arguments = append(arguments, file.Name())
	}
	var answer struct {
		Classes  []string
		Pictures []observed
	}
	python := strings.TrimSpace(string(output("../../bench/detectron2-env")))
	Must(t, json.Unmarshal(output(python, arguments...), &answer))
	if !slices.Equal(answer.Classes, classNames[:]) {
		t.Fatalf("Detectron2's classes are %q", answer.Classes)
	}
	return filepath.Join(folder, "checkpoints"), answer.Pictures
}

// fitted is a picture at the size that the network takes, so that neither side resizes it.
func fitted(picture *image.RGBA) *image.RGBA {
	resized := image.NewRGBA(image.Rectangle{Max: fit(picture.Rect.Size())})
	draw.BiLinear.Scale(resized, resized.Rect, picture, picture.Rect, draw.Src, nil)
	return resized
}

// photo is one of the real ones or, without them, patches of colour.
func photo(t *testing.T, index int) *image.RGBA {
	paths, err := filepath.Glob(filepath.Join(os.Getenv("ANUVAD_TEST_DATA"), "vg/images/*.jpg"))
	Must(t, err)
	if index >= len(paths) {
		picture, random := blank(500, 375), rand.New(rand.NewPCG(uint64(index), 0))
		shade := func() uint8 { return uint8(random.IntN(256)) }
		for side := 300; side > 0; side-- {
			corner := image.Pt(random.IntN(500)-side/4, random.IntN(375)-side/4)
			fill(picture, image.Rect(0, 0, 1+random.IntN(side), 1+random.IntN(side)).Add(corner), color.RGBA{shade(), shade(), shade(), 255})
		}
		return picture
	}
	file, err := os.Open(paths[index])
	Must(t, err)
	defer file.Close()
	decoded, err := jpeg.Decode(file)
	Must(t, err)
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}
