package graphics

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// What a sixel picture costs is not the size of its palette, but how many colours meet in each stretch of a band. So a
// photo is cut into tiles one band high, and the tiles share a ration of colours: one for sky, up to eight for a face.
const (
	tileWidth     = 8
	halvings      = 3    // of one tile's colours, at most
	extraPerTile  = 1.3  // colours beyond its first, on average
	extraForSmall = 300  // more for any picture, since a thumbnail is all detail
	unseenLoss    = 1500 // a tile that loses less than this to one colour looks no better in two
	masking       = 0.4  // how much less an error shows in a busy tile than in a calm one, as a power of its loss
)

// shade is a colour that a tile may be given. Halving a cluster replaces its shade with two, and is worth what it saves.
type shade struct {
	colour     rgb
	born, dies float32 // the worth of the halving that made it, and of the one that would replace it
}

// Reduce gives a photo a palette of its own, of up to that many colours, in such a way that it takes under half a byte
// a pixel as sixel. It does not dither, which would take several times that.
func Reduce(photo *image.NRGBA, colours int) *image.Paletted {
	tiles := cutTiles(photo.Rect)
	shades := rationShades(photo, tiles)
	palette := choosePalette(slices.Concat(shades...), colours)
	reduced := image.NewPaletted(photo.Rect, nil)
	for _, c := range palette {
		reduced.Palette = append(reduced.Palette, color.RGBA{R: c.r, G: c.g, B: c.b, A: 0xff})
	}
	indexes := lookUp(shades, palette)
	var own []rgb
	for i, tile := range tiles {
		usable := indexes[i]
		if len(usable) == 1 && tile.Min.X > 0 && tile.Max.X < photo.Rect.Max.X {
			// Its neighbours' colours cost little more, and hide its corners.
			usable = slices.Concat(usable, indexes[i-1], indexes[i+1])
		}
		own = own[:0]
		for _, index := range usable {
			own = append(own, palette[index])
		}
		for y := tile.Min.Y; y < tile.Max.Y; y++ {
			from, to := photo.Pix[photo.PixOffset(tile.Min.X, y):], reduced.Pix[reduced.PixOffset(tile.Min.X, y):]
			for x := range tile.Dx() {
				to[x] = usable[nearest(own, rgb{from[4*x], from[4*x+1], from[4*x+2]})]
			}
		}
	}
	return reduced
}

// lookUp finds each tile's colours in the palette.
func lookUp(shades [][]rgb, palette []rgb) [][]uint8 {
	indexes, known := make([][]uint8, len(shades)), map[rgb]uint8{}
	for i, own := range shades {
		for _, c := range own {
			c = rgb{c.r&^3 | 2, c.g&^3 | 2, c.b&^3 | 2} // about as fine as sixel's percentages, and far fewer to find
			if _, ok := known[c]; !ok {
				known[c] = uint8(nearest(palette, c))
			}
			indexes[i] = append(indexes[i], known[c])
		}
	}
	return indexes
}

func cutTiles(whole image.Rectangle) (tiles []image.Rectangle) {
	for y := whole.Min.Y; y < whole.Max.Y; y += bandHeight {
		for x := whole.Min.X; x < whole.Max.X; x += tileWidth {
			tiles = append(tiles, image.Rect(x, y, x+tileWidth, y+bandHeight).Intersect(whole))
		}
	}
	return tiles
}

// rationShades gives each tile its colours, by making the worthiest halvings in the whole photo.
func rationShades(photo *image.NRGBA, tiles []image.Rectangle) [][]rgb {
	var (
		offers = make([][]shade, len(tiles))
		worths []float32
		pixels []rgb
		shades []shade
	)
	for i, tile := range tiles {
		pixels = pixels[:0]
		for y := tile.Min.Y; y < tile.Max.Y; y++ {
			for pixel := range slices.Chunk(photo.Pix[photo.PixOffset(tile.Min.X, y):][:4*tile.Dx()], 4) {
				pixels = append(pixels, rgb{pixel[0], pixel[1], pixel[2]})
			}
		}
		whole := newCluster(pixels)
		shades = appendShades(shades[:0], whole, float32(math.Pow(float64(whole.loss+1), -masking)), math.MaxFloat32, halvings)
		offers[i] = slices.Clone(shades)
		for _, s := range shades {
			if s.dies > 0 {
				worths = append(worths, s.dies)
			}
		}
	}
	var bar float32
	if refused := len(worths) - int(extraPerTile*float64(len(tiles))) - extraForSmall; refused > 0 {
		slices.Sort(worths)
		bar = worths[refused-1]
	}
	given := make([][]rgb, len(tiles))
	for i, offer := range offers {
		for _, s := range offer {
			if s.born > bar && s.dies <= bar {
				given[i] = append(given[i], s.colour)
			}
		}
	}
	return given
}

func appendShades(shades []shade, c cluster, weight, born float32, depth int) []shade {
	if depth == 0 || c.loss < unseenLoss {
		return append(shades, shade{colour: c.mean, born: born})
	}
	low, high := c.halve()
	dies := min(born, weight*float32(max(c.loss-low.loss-high.loss, 0)))
	shades = append(shades, shade{c.mean, born, dies})
	return appendShades(appendShades(shades, low, weight, dies, depth-1), high, weight, dies, depth-1)
}
