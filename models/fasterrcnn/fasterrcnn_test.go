package fasterrcnn

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
	"anuvad/models/detection"
)

var _ detection.Detector = (*Model)(nil)

// checkpoint is arrays by name.
type checkpoint map[string]struct {
	shape  []uint64
	values []float32
}

// add returns the new array's values, which all start as value.
func (c checkpoint) add(name string, value float32, shape ...uint64) []float32 {
	entry, count := c[name], 1
	for _, size := range shape {
		count *= int(size)
	}
	entry.shape, entry.values = shape, slices.Repeat([]float32{value}, count)
	c[name] = entry
	return entry.values
}

func (c checkpoint) save(t *testing.T) string {
	views := map[string]safetensors.TensorView{}
	for name, entry := range c {
		data, err := binary.Append(nil, binary.LittleEndian, entry.values)
		Must(t, err)
		views[name], err = safetensors.NewTensorView(safetensors.F32, entry.shape, data)
		Must(t, err)
	}
	data, err := safetensors.Serialize(views, nil)
	Must(t, err)
	path := filepath.Join(t.TempDir(), "model_final")
	Must(t, os.WriteFile(path, data, 0o600))
	return path
}

// colourFinder has two channels throughout, for red and for blue, which only its shortcuts carry. It proposes squares
// of 128 pixels, and takes a red one for an apple and a blue one for a kite. Its box for a kite is half as tall.
func colourFinder() checkpoint {
	c := checkpoint{}
	convolution := func(name string, inputs, side uint64) []float32 {
		for part, value := range map[string]float32{"weight": 1, "bias": 0, "running_mean": 0, "running_var": 1} {
			c.add(name+".norm."+part, value, 2)
		}
		return c.add(name+".weight", 0, 2, inputs, side, side)
	}
	filters := convolution("backbone.stem.conv1", 3, 7)
	const centre, blue, red = 24, 0, 2
	filters[red*49+centre], filters[(3+blue)*49+centre] = 1/(255-123.675), 1/(255-103.53)
	for _, stage := range []string{"backbone.res2", "backbone.res3", "backbone.res4", "roi_heads.res5"} {
		copy(convolution(stage+".0.shortcut", 2, 1), []float32{1, 0, 0, 1})
		for layer, side := range []uint64{1, 3, 1} {
			convolution(fmt.Sprint(stage, ".0.conv", layer+1), 2, side)
		}
	}
	layer := func(name string, bias float32, shape ...uint64) (weights, biases []float32) {
		return c.add(name+".weight", 0, shape...), c.add(name+".bias", bias, shape[0])
	}
	hidden, _ := layer("proposal_generator.rpn_head.conv", 0, 1, 2, 3, 3)
	hidden[4], hidden[9+4] = 1, 1
	const square = 7
	objectness, bias := layer("proposal_generator.rpn_head.objectness_logits", -10, 15, 1, 1, 1)
	objectness[square], bias[square] = 1, 0
	layer("proposal_generator.rpn_head.anchor_deltas", 0, 60, 1, 1, 1)
	const kite, apple, background = 33, 47, 80
	classes, bias := layer("roi_heads.box_predictor.cls_score", -14, 81, 2)
	classes[2*apple], classes[2*kite+1], bias[background] = 20, 20, 0
	_, bias = layer("roi_heads.box_predictor.bbox_pred", 0, 320, 2)
	bias[4*kite+3] = -5 * math.Ln2
	return c
}

func open(t *testing.T, path string, backend tensor.Backend) *Model {
	m, err := Open(path, backend)
	Must(t, err)
	t.Cleanup(m.Close)
	return m
}

func fill(picture *image.RGBA, part image.Rectangle, colour color.Color) {
	draw.Draw(picture, part, image.NewUniform(colour), image.Point{}, draw.Src)
}

func blank(width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	fill(picture, picture.Rect, color.Black)
	return picture
}

func boxOf(sides [4]float64) box { return box{sides[0], sides[1], sides[2], sides[3]} }

func TestObjectsAreFoundWhereTheyAre(t *testing.T) {
	path, picture := colourFinder().save(t), blank(2666, 800) // which is halved
	fill(picture, image.Rect(320, 32, 576, 288), color.RGBA{R: 255, A: 255})
	fill(picture, image.Rect(1600, 96, 1856, 352), color.RGBA{B: 255, A: 255})
	want := map[string]box{"apple": {320, 32, 576, 288}, "kite": {1600, 160, 1856, 288}}
	for _, backend := range append(Backends(t), Reference) {
		objects, err := open(t, path, backend).Detect(picture, 0.7)
		Must(t, err)
		missed := maps.Clone(want)
		for _, o := range objects {
			switch overlap := boxOf(o.Box).overlap(want[o.Class]); {
			case overlap > 0.7:
				delete(missed, o.Class)
			case overlap == 0 || o.Score <= 0.7:
				t.Errorf("%+v found %v", backend, o)
			}
		}
		if len(missed) > 0 {
			t.Errorf("%+v found %v, and missed %v", backend, objects, missed)
		}
	}
}

func TestAThinPictureHasItsObjectsWithinIt(t *testing.T) {
	m := open(t, colourFinder().save(t), tensor.Backend{Device: tensor.CPU, Threads: 1})
	for _, size := range []image.Point{{5000, 1}, {1, 5000}} {
		objects, err := m.Detect(blank(size.X, size.Y), 0)
		Must(t, err)
		if len(objects) == 0 || len(objects) > 100 {
			t.Errorf("%v has %d objects", size, len(objects))
		}
		for _, o := range objects {
			if b := boxOf(o.Box); b.empty() || b != b.clipped(size) {
				t.Errorf("%v has %v", size, o)
			}
		}
	}
}

func TestWeightsThatDivergedFindNothing(t *testing.T) {
	for _, layer := range []string{"proposal_generator.rpn_head.anchor_deltas", "roi_heads.box_predictor.cls_score", "roi_heads.box_predictor.bbox_pred"} {
		c := colourFinder()
		c.add(layer+".bias", float32(math.NaN()), c[layer+".bias"].shape...)
		if objects, err := open(t, c.save(t), Reference).Detect(blank(1333, 20), 0); err != nil || len(objects) > 0 {
			t.Errorf("with NaN in %s: %v, %v", layer, objects, err)
		}
	}
}

func TestPicturesAreResizedAsInDetectron2(t *testing.T) {
	for size, want := range map[image.Point]image.Point{
		{500, 375}: {1067, 800}, {333, 500}: {800, 1201}, {64, 64}: {800, 800}, {1920, 1080}: {1333, 750}, {111, 260}: {569, 1333},
	} {
		if got := fit(size); got != want {
			t.Errorf("%v becomes %v, want %v", size, got, want)
		}
	}
}

func TestOtherModelsAreRefusedByName(t *testing.T) {
	with := func(name string, shape ...uint64) func(checkpoint) {
		return func(c checkpoint) { c.add(name, 0, shape...) }
	}
	without := func(name string) func(checkpoint) { return func(c checkpoint) { delete(c, name) } }
	for want, change := range map[string]func(checkpoint){
		"is an FPN model":            with("backbone.bottom_up.stem.conv1.weight", 2, 3, 7, 7),
		"is a DC5 model":             with("backbone.res5.0.conv1.weight", 2, 2, 1, 1),
		"deformable":                 with("backbone.res4.0.conv2_offset.weight", 18, 2, 3, 3),
		"has 20 classes, and not 80": with("roi_heads.box_predictor.cls_score.weight", 21, 2),
		"15 anchors":                 with("proposal_generator.rpn_head.anchor_deltas.weight", 48, 1, 1, 1),
		"conv2.weight of shape":      with("backbone.res3.0.conv2.weight", 2, 1, 3, 3), // ResNeXt
		"not a detector":             without("backbone.stem.conv1.weight"),
		"no classifier":              without("roi_heads.box_predictor.cls_score.weight"),
	} {
		c := colourFinder()
		change(c)
		path := c.save(t)
		if _, err := Open(path, Reference); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the file's name and %q", err, want)
		}
	}
}
