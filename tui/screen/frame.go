package screen

import (
	"image"
	"slices"
	"sync"

	"anuvad/themes"
)

// Frame is one whole drawing of the terminal.
type Frame struct {
	W, H  int
	Cells []Cell // row by row
	areas []area
}

// A frame is half a megabyte, and a new one for every key would keep the collector busy.
var spareFrames = sync.Pool{New: func() any { return new(Frame) }}

// Release gives the frame's memory to a later one.
func (f *Frame) Release() { spareFrames.Put(f) }

// Cell is one character's place. The second cell of a wide character has no Text.
type Cell struct {
	Text  string
	Style themes.Style
	Patch *Patch // what covers this cell, if anything
}

// Patch is a rectangle that cannot be painted cell by cell: Indic text, or a picture.
type Patch struct {
	Rect    image.Rectangle // in the frame's cells
	Base    themes.Style    // what it is drawn on
	Spans   []Span          // printable, in whole clusters, with styles already laid over Base
	Typeset bool            // Spans go as a picture, not as terminal text
	Photo   *Photo          // instead of Spans
}

// area is a place that answers the mouse.
type area struct {
	rect  image.Rectangle
	click func(x, y int) (drag func(x, y int))
	wheel func(rows int)
}

// remove takes away a patch that something is drawn over, since a part of one cannot be painted.
func (f *Frame) remove(patch *Patch) {
	for y := patch.Rect.Min.Y; y < patch.Rect.Max.Y; y++ {
		for x := patch.Rect.Min.X; x < patch.Rect.Max.X; x++ {
			f.Cells[y*f.W+x].Patch = nil
		}
	}
}

// Row returns the cells of row y.
func (f *Frame) Row(y int) []Cell { return f.Cells[y*f.W : (y+1)*f.W] }

// Click gives a click to the topmost area under it. It returns what to tell of the mouse's moves until it is let go.
func (f *Frame) Click(x, y int) (drag func(x, y int)) {
	for _, area := range slices.Backward(f.areas) {
		if corner := area.rect.Min; area.click != nil && image.Pt(x, y).In(area.rect) {
			if drag := area.click(x-corner.X, y-corner.Y); drag != nil {
				return func(x, y int) { drag(x-corner.X, y-corner.Y) }
			}
			break
		}
	}
	return nil
}

// Wheel gives a turn of the wheel to the topmost area under it.
func (f *Frame) Wheel(x, y, notches int) {
	for _, area := range slices.Backward(f.areas) {
		if area.wheel != nil && image.Pt(x, y).In(area.rect) {
			area.wheel(notches)
			return
		}
	}
}
