package gallery

import (
	"image"

	"anuvad/experiments/photo"
	"anuvad/tui/screen"
)

// Picture is a photo that has been read. Boxes are given in its own pixels, though a large one is kept smaller.
type Picture struct {
	Bounds image.Rectangle
	pixels *image.RGBA
}

// Draw draws a part of the picture with boxes on it, and returns the canvas that it covers.
func (p *Picture) Draw(c *screen.Canvas, crop image.Rectangle, boxes ...screen.Box) *screen.Canvas {
	shown := screen.Photo{Pixels: p.pixels, Crop: screen.Project(crop, p.Bounds, p.pixels.Rect)}
	for _, box := range boxes {
		box.Rect = screen.Project(box.Rect, p.Bounds, p.pixels.Rect)
		shown.Boxes = append(shown.Boxes, box)
	}
	return c.Photo(shown)
}

// Thumbnail draws a region small: its box, with enough around it to fill the canvas. Or it says what is wrong.
func (g *Gallery) Thumbnail(c *screen.Canvas, region photo.Region) {
	if c.W == 0 || c.H == 0 {
		return
	}
	picture, err := g.Want(c, region)
	switch {
	case region.Path == "":
		c.Paragraph(0, c.Theme.Muted, "no photo")
	case err != nil:
		c.Paragraph(0, c.Theme.Bad, "bad photo")
	case picture != nil:
		picture.drawRegion(c, region.Box)
	}
}

func (p *Picture) drawRegion(c *screen.Canvas, box image.Rectangle) {
	box, err := photo.Clamp(box, p.Bounds)
	switch cell := c.CellSize(); {
	case err != nil:
		c.Paragraph(0, c.Theme.Bad, "bad box")
	case c.MostPictures == 0: // half blocks are too coarse for more than what is in the box
		p.Draw(c, box)
	default:
		p.Draw(c, around(box, image.Pt(c.W*cell.X, c.H*cell.Y), p.Bounds), screen.Box{Rect: box, Style: c.Theme.Box, Thin: true})
	}
}

// around widens a box by a margin and then to a shape, as far as the picture goes.
func around(box image.Rectangle, shape image.Point, bounds image.Rectangle) image.Rectangle {
	const margin = 1.3
	scale := margin * max(float64(box.Dx())/float64(shape.X), float64(box.Dy())/float64(shape.Y))
	size := image.Pt(max(int(scale*float64(shape.X)), box.Dx()), max(int(scale*float64(shape.Y)), box.Dy()))
	return Within(image.Rectangle{Max: size}.Add(box.Min).Sub(size.Sub(box.Size()).Div(2)), bounds)
}

// Within slides a box into the bounds, and cuts it only if it is too large for them.
func Within(box, bounds image.Rectangle) image.Rectangle {
	box = box.Add(image.Pt(min(bounds.Max.X-box.Max.X, 0), min(bounds.Max.Y-box.Max.Y, 0)))
	return box.Add(image.Pt(max(bounds.Min.X-box.Min.X, 0), max(bounds.Min.Y-box.Min.Y, 0))).Intersect(bounds)
}
