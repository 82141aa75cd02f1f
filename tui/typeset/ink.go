package typeset

import (
	"image"
	"image/color"
	"slices"
)

// ink is a line before it has colours: how much of each pixel is covered, and by which span.
type ink struct {
	cover  *image.Alpha
	inked  []int32 // by pixel
	ground []int32 // by column, the span whose background shows; -1 for the line's own
}

// blank returns an empty line, which takes over the largest of k's buffers.
func (k ink) blank(size image.Point) ink {
	return ink{
		cover:  image.NewAlpha(image.Rectangle{Max: size}),
		inked:  append(k.inked[:0], make([]int32, size.X*size.Y)...),
		ground: slices.Repeat([]int32{-1}, size.X),
	}
}

func (k ink) claim(from, to, span int) {
	for x := max(from, 0); x < min(to, len(k.ground)); x++ {
		k.ground[x] = int32(span)
	}
}

func (k ink) fill(area image.Rectangle, span int) {
	k.stamp(&image.Alpha{Pix: slices.Repeat([]uint8{0xff}, area.Dx()*area.Dy()), Stride: area.Dx(), Rect: area}, image.Point{}, span)
}

func (k ink) stamp(mask *image.Alpha, at image.Point, span int) {
	area := mask.Rect.Add(at).Intersect(k.cover.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		to := k.cover.PixOffset(area.Min.X, y)
		for i, alpha := range mask.Pix[mask.PixOffset(area.Min.X-at.X, y-at.Y):][:area.Dx()] {
			under := k.cover.Pix[to+i]
			if alpha > under {
				k.inked[to+i] = int32(span)
			}
			k.cover.Pix[to+i] = uint8(min(int(under)+int(alpha), 0xff))
		}
	}
}

// shadeOf rounds coverage to a shade, a little generously: the strokes of small Indic letters are under a pixel wide.
var shadeOf = func() (table [256]uint8) {
	for cover := range table {
		share := float64(cover) / 0xff
		table[cover] = uint8((share+0.45*share*(1-share))*shades + 0.5)
	}
	return table
}()

func (k ink) colour(spans []Span, background color.RGBA) *image.Paletted {
	picture := image.NewPaletted(k.cover.Rect, color.Palette{background})
	indexes := map[color.RGBA]uint8{background: 0}
	ramps := map[[2]color.RGBA]*[shades + 1]uint8{}
	ramp := func(bg, fg color.RGBA) *[shades + 1]uint8 {
		if steps, ok := ramps[[2]color.RGBA{bg, fg}]; ok {
			return steps
		}
		steps := new([shades + 1]uint8)
		for shade := range steps {
			mixed := Mix(bg, fg, float64(shade)/shades)
			if _, ok := indexes[mixed]; !ok {
				if len(picture.Palette) < 0xff {
					picture.Palette = append(picture.Palette, mixed)
				}
				indexes[mixed] = uint8(picture.Palette.Index(mixed))
			}
			steps[shade] = indexes[mixed]
		}
		ramps[[2]color.RGBA{bg, fg}] = steps
		return steps
	}
	var steps *[shades + 1]uint8
	var lastGround, lastSpan int32
	for start := 0; start < len(picture.Pix); start += picture.Stride {
		for x, cover := range k.cover.Pix[start:][:len(k.ground)] {
			ground := k.ground[x]
			if cover == 0 && (ground < 0 || spans[ground].Bg == background) {
				continue
			}
			if span := k.inked[start+x]; steps == nil || ground != lastGround || cover > 0 && span != lastSpan {
				bg := background
				if ground >= 0 {
					bg = spans[ground].Bg
				}
				steps, lastGround, lastSpan = ramp(bg, spans[span].Fg), ground, span
			}
			picture.Pix[start+x] = steps[shadeOf[cover]]
		}
	}
	return picture
}

// Mix is the colour that lies a share of the way from one to another.
func Mix(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}
