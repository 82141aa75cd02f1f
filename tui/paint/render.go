package paint

import (
	"image"
	"image/color"
	"image/color/palette"
	"slices"

	"golang.org/x/image/draw"

	"anuvad/themes"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
)

// em is the size of type, in pixels, for a line that many rows tall.
func (p *Painter) em(rows int) float64 {
	cell, _ := p.Terminal.Cell()
	if rows > 1 {
		return 1.15 * float64(cell.Y)
	}
	return 0.8 * float64(cell.Y)
}

// Advance measures typeset text in cells, for screen.Look.
func (p *Painter) Advance(text string, rows int) float64 {
	cell, _ := p.Terminal.Cell()
	return p.Setter.Ems(text) * p.em(rows) / float64(cell.X)
}

func (p *Painter) inPixels(cells image.Rectangle) image.Rectangle {
	cell, _ := p.Terminal.Cell()
	return image.Rect(cells.Min.X*cell.X, cells.Min.Y*cell.Y, cells.Max.X*cell.X, cells.Max.Y*cell.Y)
}

func (p *Painter) render(pic picture, frame *screen.Frame) image.Image {
	first := pic.patches[0]
	switch {
	case first.Picture != nil:
		return p.fitted(first, p.inPixels(pic.rect).Size())
	case len(pic.patches) == 1:
		return p.setLine(first)
	}
	sheet := image.NewPaletted(image.Rectangle{Max: p.inPixels(pic.rect).Size()}, nil)
	grounds := map[themes.Style]uint8{}
	eachCell(frame, pic.rect, func(cell *screen.Cell, at image.Point) {
		if _, known := grounds[cell.Style]; !known {
			_, bg := p.pixels(cell.Style)
			grounds[cell.Style] = addColour(sheet, bg)
		}
		index, area := grounds[cell.Style], p.inPixels(image.Rect(at.X, at.Y, at.X+1, at.Y+1))
		for y := area.Min.Y; index != 0 && y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				sheet.SetColorIndex(x, y, index)
			}
		}
	})
	for _, patch := range pic.patches {
		paste(sheet, p.inPixels(patch.Rect.Sub(pic.rect.Min)).Min, p.setLine(patch))
	}
	return sheet
}

func (p *Painter) setLine(patch *screen.Patch) *image.Paletted {
	_, bg := p.pixels(patch.Base)
	return p.Setter.Draw(p.inked(patch.Spans), p.inPixels(patch.Rect).Size(), p.em(patch.Rect.Dy()), bg)
}

func paste(sheet *image.Paletted, at image.Point, line *image.Paletted) {
	var indexes [256]uint8
	for i, colour := range line.Palette {
		indexes[i] = addColour(sheet, colour)
	}
	for y := range line.Rect.Dy() {
		to := sheet.Pix[sheet.PixOffset(at.X, at.Y+y):]
		for x, index := range line.Pix[y*line.Stride:][:line.Rect.Dx()] {
			to[x] = indexes[index]
		}
	}
}

// addColour returns a colour's index in the palette, or the nearest one's when that is full.
func addColour(picture *image.Paletted, colour color.Color) uint8 {
	if len(picture.Palette) < 0xff && !slices.Contains(picture.Palette, colour) {
		picture.Palette = append(picture.Palette, colour)
	}
	return uint8(picture.Palette.Index(colour))
}

// fitted scales a photo into the middle of its patch, which is drawn at the given size.
func (p *Painter) fitted(patch *screen.Patch, size image.Point) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: size})
	_, bg := p.pixels(patch.Base)
	draw.Draw(out, out.Rect, image.NewUniform(bg), image.Point{}, draw.Src)
	photo, room := patch.Picture.Bounds(), p.inPixels(patch.Rect)
	if photo.Empty() {
		return out
	}
	across, down := float64(photo.Dx())/float64(room.Dx()), float64(photo.Dy())/float64(room.Dy())
	used := image.Pt(int(float64(size.X)*across/max(across, down)), int(float64(size.Y)*down/max(across, down)))
	draw.BiLinear.Scale(out, image.Rectangle{Max: used}.Add(size.Sub(used).Div(2)), patch.Picture, photo, draw.Over, nil)
	return out
}

// drawInBlocks turns a photo into cells, two pixels to each.
func (p *Painter) drawInBlocks(patch *screen.Patch, frame *screen.Frame) {
	key := keyOf(picture{placement{rect: patch.Rect}, []*screen.Patch{patch}}, frame)
	size := image.Pt(patch.Rect.Dx(), 2*patch.Rect.Dy())
	pixels := image.NewRGBA(image.Rectangle{Max: size})
	pixels.Pix = p.pictures.get(key, func() []byte { return p.fitted(patch, size).Pix })
	eachCell(frame, patch.Rect, func(cell *screen.Cell, at image.Point) {
		*cell = screen.Cell{Text: "▀", Style: themes.Style{Fg: pixels.RGBAAt(at.X, 2*at.Y), Bg: pixels.RGBAAt(at.X, 2*at.Y+1)}}
	})
}

// forSixel brings a picture within the terminal's limits of size and colours.
func (p *Painter) forSixel(picture image.Image) *image.Paletted {
	size, colours := p.Terminal.SixelLimits()
	bounds := picture.Bounds().Intersect(image.Rectangle{Max: size})
	line, isText := picture.(*image.Paletted)
	if isText && len(line.Palette) <= colours {
		return line.SubImage(bounds).(*image.Paletted)
	}
	if isText {
		reduced := image.NewPaletted(bounds, spread(line.Palette, colours))
		draw.Draw(reduced, bounds, line, image.Point{}, draw.Src)
		return reduced
	}
	reduced := image.NewPaletted(bounds, spread(append(color.Palette{picture.At(0, 0)}, palette.WebSafe...), colours))
	draw.FloydSteinberg.Draw(reduced, bounds, picture, image.Point{})
	return reduced
}

// spread picks at most n colours, the first among them, each as far as can be from those before.
func spread(all color.Palette, n int) color.Palette {
	if len(all) <= n {
		return all
	}
	picked := color.Palette{all[0]}
	gap := func(c color.Color) int {
		a, b := graphics.Opaque(c), graphics.Opaque(picked.Convert(c))
		red, green, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
		return red*red + green*green + blue*blue
	}
	for len(picked) < n {
		picked = append(picked, slices.MaxFunc(all, func(a, b color.Color) int { return gap(a) - gap(b) }))
	}
	return picked
}
