package paint

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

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

func (p *Painter) render(pic picture, frame *screen.Frame) *image.Paletted {
	first := pic.patches[0]
	switch {
	case first.Photo != nil:
		return p.renderPhoto(pic, pic.whole())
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
		if index := grounds[cell.Style]; index != 0 {
			fill(sheet, p.inPixels(image.Rect(at.X, at.Y, at.X+1, at.Y+1)), index)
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

func fill(sheet *image.Paletted, area image.Rectangle, index uint8) {
	area = area.Intersect(sheet.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			sheet.Pix[sheet.PixOffset(x, y)] = index
		}
	}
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

// forSixel brings a picture within the terminal's limits of size and colours.
func (p *Painter) forSixel(picture *image.Paletted) *image.Paletted {
	size, colours := p.Terminal.SixelLimits()
	bounds := picture.Rect.Intersect(image.Rectangle{Max: size})
	if len(picture.Palette) <= colours {
		return picture.SubImage(bounds).(*image.Paletted)
	}
	reduced := image.NewPaletted(bounds, spread(picture.Palette, colours))
	draw.Draw(reduced, bounds, picture, bounds.Min, draw.Src)
	return reduced
}

// spread picks n colours of more, the first among them, each as far as can be from those before.
func spread(all color.Palette, n int) color.Palette {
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
