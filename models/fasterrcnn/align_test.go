package fasterrcnn

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

// boxesWithin draws sides in eighths, so that some fall on cells' centres and edges, and some boxes are the same.
func boxesWithin(width, height int) *rapid.Generator[box] {
	return rapid.Custom(func(t *rapid.T) (b box) {
		extent := func(cells int) (start, end float64) {
			first := rapid.IntRange(0, 8*cells-1).Draw(t, "start")
			return float64(first) / 8, float64(rapid.IntRange(first+1, 8*cells).Draw(t, "end")) / 8
		}
		b.left, b.right = extent(width)
		b.top, b.bottom = extent(height)
		return b
	})
}

func TestABinIsTheMeanOfItsBilinearSamples(t *testing.T) {
	const channels = 2
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 45).Draw(t, "width"), rapid.IntRange(1, 45).Draw(t, "height")
		b, random := boxesWithin(width, height).Draw(t, "box"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		cells := make([]float32, height*width*channels)
		for i := range cells {
			cells[i] = float32(random.NormFloat64())
		}
		sample := func(x, y float64, channel int) (value float64) {
			x, y = x-0.5, y-0.5
			for _, row := range []float64{math.Floor(y), math.Floor(y) + 1} {
				for _, column := range []float64{math.Floor(x), math.Floor(x) + 1} {
					cell := min(max(int(row), 0), height-1)*width + min(max(int(column), 0), width-1)
					value += (1 - math.Abs(row-y)) * (1 - math.Abs(column-x)) * float64(cells[cell*channels+channel])
				}
			}
			return value
		}
		across, down := math.Ceil(b.width()/bins), math.Ceil(b.height()/bins)
		want := make([]float32, bins*bins*channels)
		for y := 0.5; y < bins*down; y++ {
			for x := 0.5; x < bins*across; x++ {
				for channel := range channels {
					value := sample(b.left+x/across/bins*b.width(), b.top+y/down/bins*b.height(), channel)
					want[(int(y/down)*bins+int(x/across))*channels+channel] += float32(value / across / down)
				}
			}
		}
		var got []float32
		Must(t, Reference.Run(func(s *tensor.Scope) { got = align(s.FromFloats(cells, 1, height, width, channels), b).Floats() }))
		Agree(t, "bins", got, want, 1e-5)
	})
}
