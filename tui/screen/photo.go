package screen

import (
	"cmp"
	"image"
	"math"

	"anuvad/themes"
)

// Photo is a part of a picture, with boxes outlined on it. It is sent again only when Pixels or Crop change, so keep
// the pointer and never change the pixels. When only the boxes change, so do only the cells that they cross.
type Photo struct {
	Pixels *image.RGBA
	Crop   image.Rectangle // in Pixels, and not empty
	Boxes  []Box           // later ones lie on top
}

// Box is an outline in a style's foreground colour, edged with its background colour.
type Box struct {
	Rect  image.Rectangle // in the photo's Pixels
	Style themes.Style
	Thin  bool
}

// Photo draws a photo at the canvas's top left, as large as fits, and returns the canvas that it covers.
func (c *Canvas) Photo(photo Photo) *Canvas {
	cell := c.CellSize()
	size := Fit(photo.Crop.Size(), image.Pt(c.W*cell.X, c.H*cell.Y))
	covered := c.Sub(0, 0, (size.X+cell.X-1)/cell.X, (size.Y+cell.Y-1)/cell.Y)
	c.cover(0, 0, covered.W, covered.H, &Patch{Photo: &photo})
	return covered
}

// CellSize is the size of a cell in pixels.
func (l Look) CellSize() image.Point { return cmp.Or(l.Cell, image.Pt(10, 20)) }

// Fit is the largest size of the same shape that fits a room. It is at least a pixel each way. A size that would
// grow only a little stays as it is, since scaling a photo blurs it and takes time.
func Fit(size, room image.Point) image.Point {
	scale := min(float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	if 1 < scale && scale < 1.25 {
		return size
	}
	return image.Pt(max(int(math.Round(float64(size.X)*scale)), 1), max(int(math.Round(float64(size.Y)*scale)), 1))
}

// Project returns where a part of one rectangle lies when that is stretched to another. It is rounded outwards.
func Project(part, from, to image.Rectangle) image.Rectangle {
	part = part.Sub(from.Min)
	x := func(at int) float64 { return float64(at*to.Dx()) / float64(from.Dx()) }
	y := func(at int) float64 { return float64(at*to.Dy()) / float64(from.Dy()) }
	return image.Rect(int(math.Floor(x(part.Min.X))), int(math.Floor(y(part.Min.Y))),
		int(math.Ceil(x(part.Max.X))), int(math.Ceil(y(part.Max.Y)))).Add(to.Min)
}
