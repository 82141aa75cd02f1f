package paint

import (
	"image"
	"slices"

	"github.com/charmbracelet/colorprofile"
	"github.com/disintegration/imaging"

	"anuvad/themes"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
)

// reducedPhoto is a photo as it is sent, but for its boxes.
type reducedPhoto struct {
	key    pictureKey
	pixels *image.Paletted
}

// place is the part of its patch's pixels that a photo fills.
func (p *Painter) place(patch *screen.Patch) image.Rectangle {
	return image.Rectangle{Max: screen.Fit(patch.Photo.Crop.Size(), p.inPixels(patch.Rect).Size())}
}

func scaled(photo *screen.Photo, size image.Point) *image.NRGBA {
	filter := imaging.CatmullRom
	if photo.Crop.Dx() > 2*size.X {
		filter = imaging.Box // as good for a thumbnail, and several times faster
	}
	return imaging.Resize(photo.Pixels.SubImage(photo.Crop), size.X, size.Y, filter)
}

// reduced remembers the last few photos, so that a box moves over the very pixels that the terminal shows.
func (p *Painter) reduced(pic picture) *image.Paletted {
	const remembered = 4
	var photo reducedPhoto
	if i := slices.IndexFunc(p.photos, func(known reducedPhoto) bool { return known.key == pic.key }); i >= 0 {
		photo = p.photos[i]
		p.photos = slices.Delete(p.photos, i, i+1)
	} else {
		pixels := scaled(pic.patches[0].Photo, p.place(pic.patches[0]).Size())
		photo = reducedPhoto{pic.key, graphics.Reduce(pixels, p.photoColours())}
	}
	p.photos = append(p.photos[max(len(p.photos)+1-remembered, 0):], photo)
	return photo.pixels
}

// photoColours is the size of a photo's palette, which leaves room for its margin and its boxes.
func (p *Painter) photoColours() int {
	const kept = 12
	if p.Terminal.Protocol() == graphics.Kitty {
		return 128 // unlike sixel, PNG pays for each bit of a pixel's index
	}
	_, colours := p.Terminal.SixelLimits()
	return max(colours-kept, colours*3/4)
}

// renderPhoto draws some of a photo's cells, counted from its top left.
func (p *Painter) renderPhoto(pic picture, cells image.Rectangle) *image.Paletted {
	patch, photo := pic.patches[0], p.reduced(pic)
	out := image.NewPaletted(p.inPixels(cells), slices.Clone(photo.Palette))
	_, margin := p.pixels(patch.Base)
	fill(out, out.Rect, addColour(out, margin))
	shared := photo.Rect.Intersect(out.Rect)
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		copy(out.Pix[out.PixOffset(shared.Min.X, y):], photo.Pix[photo.PixOffset(shared.Min.X, y):][:shared.Dx()])
	}
	for _, box := range patch.Photo.Boxes {
		ink, edging := p.pixels(box.Style)
		outer, width := p.outline(patch, box)
		for _, side := range sides(outer, width) {
			fill(out, side, addColour(out, edging))
		}
		for _, side := range sides(outer.Inset(1), width-2) {
			fill(out, side, addColour(out, ink))
		}
	}
	return out
}

// outline gives a box's outer edge in its patch's pixels, and the width of its line with the edging on both sides.
func (p *Painter) outline(patch *screen.Patch, box screen.Box) (outer image.Rectangle, width int) {
	cell, _ := p.Terminal.Cell()
	width = max(cell.Y/9, 2)
	if box.Thin {
		width /= 2
	}
	place := p.place(patch)
	return screen.Project(box.Rect, patch.Photo.Crop, place).Inset(-2).Intersect(place), width + 2
}

// sides lists the four sides of a frame of that width, inside a rectangle.
func sides(outer image.Rectangle, width int) []image.Rectangle {
	top, bottom, left, right := outer, outer, outer, outer
	top.Max.Y, bottom.Min.Y = outer.Min.Y+width, outer.Max.Y-width
	left.Max.X, right.Min.X = outer.Min.X+width, outer.Max.X-width
	return []image.Rectangle{top.Intersect(outer), bottom.Intersect(outer), left.Intersect(outer), right.Intersect(outer)}
}

// drawInBlocks turns a photo into cells, two pixels to each.
func (p *Painter) drawInBlocks(patch *screen.Patch, frame *screen.Frame) {
	photo, halves := patch.Photo, image.Rect(0, 0, patch.Rect.Dx(), 2*patch.Rect.Dy())
	place := screen.Project(p.place(patch), image.Rectangle{Max: p.inPixels(patch.Rect).Size()}, halves)
	key := keyOf(picture{placement{rect: patch.Rect}, []*screen.Patch{patch}}, frame)
	pixels := image.RGBA{Rect: place, Stride: 4 * place.Dx()}
	pixels.Pix = slices.Clone(p.pictures.get(key, func() []byte {
		small := scaled(photo, place.Size())
		if p.Profile < colorprofile.TrueColor { // or most of a photo is nearest to one of the greys
			small = imaging.AdjustSaturation(small, 40)
		}
		return small.Pix
	}))
	for _, box := range photo.Boxes {
		ink, _ := p.pixels(box.Style)
		outer := screen.Project(box.Rect, photo.Crop, place).Inset(-1).Intersect(place) // round it, to hide none of it
		for _, side := range sides(outer, 1) {
			for at := range side.Dx() * side.Dy() {
				pixels.SetRGBA(side.Min.X+at%side.Dx(), side.Min.Y+at/side.Dx(), ink)
			}
		}
	}
	eachCell(frame, patch.Rect, func(cell *screen.Cell, at image.Point) {
		style := themes.Style{Fg: pixels.RGBAAt(at.X, 2*at.Y), Bg: pixels.RGBAAt(at.X, 2*at.Y+1)}
		if style.Bg.A == 0 { // below the photo
			style.Bg = patch.Base.Bg
		}
		*cell = screen.Cell{Text: "▀", Style: style}
	})
}
