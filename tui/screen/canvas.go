package screen

import (
	"image"
	"slices"

	"anuvad/themes"
)

// Look is how things are drawn.
type Look struct {
	Theme   *themes.Theme
	Reading Reading
	// Advance measures typeset text, in cells, when it is set that many rows tall. Only Typeset needs it.
	Advance func(text string, rows int) float64
	// Gloss puts the romanised form beneath a selected sentence that shows as terminal text.
	Gloss bool
	// Cell is the size of a cell in pixels, if it is known.
	Cell image.Point
	// MostPictures is how many pictures the terminal shows at once. Photos beyond those go in half blocks.
	MostPictures int
}

// Canvas is a rectangle of a frame, with (0, 0) at its top left. Whatever falls outside it is dropped.
type Canvas struct {
	W, H int
	Look

	frame  *Frame
	origin image.Point
	base   themes.Style
}

// NewCanvas makes a blank frame and the canvas that covers it.
func NewCanvas(w, h int, look Look) *Canvas {
	w, h = max(w, 0), max(h, 0)
	frame := spareFrames.Get().(*Frame)
	*frame = Frame{W: w, H: h, Cells: slices.Grow(frame.Cells[:0], w*h)[:w*h]}
	for i := range frame.Cells {
		frame.Cells[i] = Cell{Text: " ", Style: look.Theme.Text}
	}
	return &Canvas{W: w, H: h, Look: look, frame: frame, base: look.Theme.Text}
}

// Frame returns the frame that this canvas is part of.
func (c *Canvas) Frame() *Frame { return c.frame }

// Sub returns a part of the canvas, cut to fit.
func (c *Canvas) Sub(x, y, w, h int) *Canvas {
	sub := *c
	part := image.Rect(x, y, x+max(w, 0), y+max(h, 0)).Intersect(image.Rect(0, 0, c.W, c.H))
	sub.origin, sub.W, sub.H = c.origin.Add(part.Min), part.Dx(), part.Dy()
	return &sub
}

// Row returns row y.
func (c *Canvas) Row(y int) *Canvas { return c.Sub(0, y, c.W, 1) }

// Below returns everything from row y down.
func (c *Canvas) Below(y int) *Canvas { return c.Sub(0, y, c.W, c.H-y) }

// Fill blanks the canvas in a style, such as Theme.Selected, and returns a canvas that draws over that style.
func (c *Canvas) Fill(style themes.Style) *Canvas {
	filled := *c
	filled.base = style.Over(c.base)
	for y := range c.H {
		for x := range c.W {
			filled.put(x, y, Cell{Text: " ", Style: filled.base})
		}
	}
	return &filled
}

// Set draws one of the program's own one-cell characters, such as a braille or box-drawing one.
func (c *Canvas) Set(x, y int, style themes.Style, r rune) {
	c.put(x, y, Cell{Text: string(r), Style: style.Over(c.base)})
}

// Rule draws a line across row y, with a title in it if one is given.
func (c *Canvas) Rule(y int, title string) {
	for x := range c.W {
		c.put(x, y, Cell{Text: "─", Style: c.Theme.Border.Over(c.base)})
	}
	if title != "" {
		c.Text(1, y, c.Theme.Heading, " "+title+" ")
	}
}

// OnClick calls do with the cell, relative to this canvas, that is clicked. Areas drawn later lie on top.
func (c *Canvas) OnClick(do func(x, y int)) {
	c.OnDrag(func(x, y int) func(x, y int) { do(x, y); return nil })
}

// OnDrag is OnClick, and the function that grab returns is given each cell that the mouse then moves to while its
// button is held, on this canvas or off it.
func (c *Canvas) OnDrag(grab func(x, y int) (drag func(x, y int))) {
	c.frame.areas = append(c.frame.areas, area{rect: c.bounds(), click: grab})
}

// OnWheel calls do with 1 for each notch down over this canvas, and -1 for each notch up.
func (c *Canvas) OnWheel(do func(notches int)) {
	c.frame.areas = append(c.frame.areas, area{rect: c.bounds(), wheel: do})
}

func (c *Canvas) bounds() image.Rectangle { return image.Rect(0, 0, c.W, c.H).Add(c.origin) }

func (c *Canvas) put(x, y int, cell Cell) {
	if x < 0 || y < 0 || x >= c.W || y >= c.H {
		return
	}
	row, at := c.frame.Row(c.origin.Y+y), c.origin.X+x
	if patch := row[at].Patch; patch != nil {
		c.frame.remove(patch)
	}
	// Half of a wide character cannot stay.
	if row[at].Text == "" && cell.Text != "" && at > 0 {
		row[at-1].Text = " "
	}
	if at+1 < len(row) && row[at+1].Text == "" {
		row[at+1].Text = " "
	}
	row[at] = cell
}

func (c *Canvas) cover(x, y, w, h int, patch *Patch) {
	part := c.Sub(x, y, w, h)
	patch.Rect, patch.Base = part.bounds(), c.base
	for y := range part.H {
		for x := range part.W {
			part.put(x, y, Cell{Text: " ", Style: c.base, Patch: patch})
		}
	}
}
