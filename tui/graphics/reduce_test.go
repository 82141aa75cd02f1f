package graphics

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func painted(w, h int, at func(x, y int) rgb) *image.NRGBA {
	photo := image.NewNRGBA(image.Rect(0, 0, w, h))
	for i := range w * h {
		c := at(i%w, i/w)
		photo.SetNRGBA(i%w, i/w, color.NRGBA{R: c.r, G: c.g, B: c.b, A: 0xff})
	}
	return photo
}

// meanError is in levels of one channel.
func meanError(photo *image.NRGBA, reduced *image.Paletted) float64 {
	sum := 0
	for i, index := range reduced.Pix {
		c := Opaque(reduced.Palette[index])
		sum += distance(rgb{c.R, c.G, c.B}, rgb{photo.Pix[4*i], photo.Pix[4*i+1], photo.Pix[4*i+2]})
	}
	return math.Sqrt(float64(sum) / float64(len(reduced.Pix)*distance(rgb{}, rgb{1, 1, 1})))
}

func TestReduceKeepsAPictureOfTwoColoursExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		level := rapid.Uint8Range(0, 60)
		dark := rgb{level.Draw(t, "r"), level.Draw(t, "g"), level.Draw(t, "b")}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		photo := painted(rapid.IntRange(1, 60).Draw(t, "w"), rapid.IntRange(1, 30).Draw(t, "h"), func(int, int) rgb {
			return []rgb{dark, {200, 30, 250}}[random.IntN(2)]
		})
		if wrong := meanError(photo, Reduce(photo, rapid.IntRange(2, 255).Draw(t, "colours"))); wrong != 0 {
			t.Fatalf("off by %.1f", wrong)
		}
	})
}

func TestReduceIsCloseOnADuskAndCheapEvenOnNoise(t *testing.T) {
	dusk := painted(300, 200, func(x, y int) rgb { return rgb{uint8(20 + x/4), uint8(30 + y/4), uint8(90 + (x+y)/8)} })
	if reduced := Reduce(dusk, 200); len(reduced.Palette) > 200 || meanError(dusk, reduced) > 2.5 {
		t.Errorf("%d colours are off by %.1f; a fixed palette would be by about 15", len(reduced.Palette), meanError(dusk, reduced))
	}
	random := rand.New(rand.NewPCG(1, 0))
	static := painted(500, 375, func(int, int) rgb { return rgb{uint8(random.Int()), uint8(random.Int()), uint8(random.Int())} })
	if size := len(EncodeSixel(Reduce(static, 255))); size > 115_000 {
		t.Errorf("noise takes %d bytes", size)
	}
}
