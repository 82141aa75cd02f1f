package detr

import (
	"image"
	"testing"

	"pgregory.net/rapid"
)

func TestPicturesAreFittedAsTransformersDoes(t *testing.T) {
	for from, want := range map[image.Point]image.Point{{500, 333}: {1201, 800}, {375, 500}: {800, 1066}, {500, 200}: {1333, 533}, {800, 800}: {800, 800}} {
		if got := fit(from); got != want {
			t.Errorf("%v became %v, want %v", from, got, want)
		}
	}
}

func TestAFittedPictureIsNeverEmptyOrHuge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, 60_000)
		got := fit(image.Pt(side.Draw(t, "width"), side.Draw(t, "height")))
		if min(got.X, got.Y) < 1 || min(got.X, got.Y) > shortSide || max(got.X, got.Y) > 2*longestSide {
			t.Fatal(got)
		}
	})
}
