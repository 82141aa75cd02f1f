package resnet

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
	"anuvad/models/resnet/resnettest"
)

func noise(width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	return picture
}

func encode(t *testing.T, folder string, backend tensor.Backend, picture *image.RGBA) Map {
	encoder, err := Open(folder, backend)
	Must(t, err)
	defer encoder.Parameters.Close()
	m, err := encoder.Encode(picture, 96)
	Must(t, err)
	return m
}

func TestEveryBackendComputesTheSameMap(t *testing.T) {
	folder, picture := resnettest.Folder(t, 1), noise(130, 70)
	want := encode(t, folder, Reference, picture)
	if want.Side != 3 || len(want.Values) != 3*3*resnettest.Channels {
		t.Fatalf("the map has a side of %d, and %d values", want.Side, len(want.Values))
	}
	for _, backend := range Backends(t) {
		Agree(t, fmt.Sprint(backend), encode(t, folder, backend, picture).Values, want.Values, Tolerance(backend))
	}
}

func TestACropIsEncodedAsItsOwnPicture(t *testing.T) {
	folder, box := resnettest.Folder(t, 1), image.Rect(20, 10, 70, 40)
	crop, copied := noise(130, 70).SubImage(box).(*image.RGBA), image.NewRGBA(image.Rectangle{Max: box.Size()})
	for y := range box.Dy() {
		copy(copied.Pix[y*copied.Stride:][:copied.Stride], crop.Pix[y*crop.Stride:])
	}
	Agree(t, "pooled", encode(t, folder, Reference, crop).Pool(box, 2), encode(t, folder, Reference, copied).Pool(copied.Rect, 2), 0)
}

func TestAnotherKindOfModelIsRefused(t *testing.T) {
	folder := resnettest.Folder(t, 1)
	Must(t, os.WriteFile(filepath.Join(folder, "config.json"), []byte(`{"model_type": "vit"}`), 0o600))
	if _, err := Open(folder, Reference); err == nil || !strings.Contains(err.Error(), "not a ResNet") {
		t.Error(err)
	}
}

func TestAProcessorWithNoSpreadIsRefused(t *testing.T) {
	folder := resnettest.Folder(t, 1)
	Must(t, os.WriteFile(filepath.Join(folder, "preprocessor_config.json"), []byte(`{"image_mean": [0.5, 0.5, 0.5]}`), 0o600))
	if _, err := Open(folder, Reference); err == nil || !strings.Contains(err.Error(), "image_std") {
		t.Error(err)
	}
}

// With a channel for each cell that is 1 only there, pooling shows which cells each part reads.
func TestPoolingReadsJustTheCellsThatABoxTouches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		within := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }
		side, grid, width, height := within(1, 7), within(1, 7), within(7, 40), within(7, 40)
		m := Map{Values: make([]float32, side*side*side*side), Side: side, Channels: side * side, Picture: image.Rect(0, 0, width, height)}
		for cell := range m.Channels {
			m.Values[cell*m.Channels+cell] = 1
		}
		left, top := within(0, width-1), within(0, height-1)
		box := image.Rect(left, top, within(left+1, width), within(top+1, height))
		want, got := make([]float32, m.Channels), make([]float32, m.Channels)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				want[y*side/height*side+x*side/width] = 1
			}
		}
		for part := range slices.Chunk(m.Pool(box, grid), m.Channels) {
			for cell, value := range part {
				got[cell] = max(got[cell], value)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("read %v, want %v", got, want)
		}
	})
}
