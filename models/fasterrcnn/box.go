package fasterrcnn

import (
	"image"
	"math"
)

type box struct{ left, top, right, bottom float64 }

// mostGrowth limits how many times a shift may lengthen a side.
const mostGrowth = 1000.0 / 16

func around(x, y, width, height float64) box {
	return box{x - width/2, y - height/2, x + width/2, y + height/2}
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }

// empty is also true of a box with a side that is not a number.
func (b box) empty() bool { return !(b.width() > 0 && b.height() > 0) }

// shiftUnits are the outputs that move a box by its own side, and that make the side e times as long.
type shiftUnits struct{ move, growth float64 }

// shifted applies a network's four outputs: the centre's move across and down, and the logarithms of the sides' growth.
func (b box) shifted(shift []float32, units shiftUnits) box {
	move := func(i int) float64 { return 0.5 + float64(shift[i])/units.move }
	growth := func(i int) float64 { return min(math.Exp(float64(shift[i])/units.growth), mostGrowth) }
	return around(b.left+move(0)*b.width(), b.top+move(1)*b.height(), growth(2)*b.width(), growth(3)*b.height())
}

func (b box) clipped(size image.Point) box {
	clip := func(place float64, side int) float64 { return min(max(place, 0), float64(side)) }
	return box{clip(b.left, size.X), clip(b.top, size.Y), clip(b.right, size.X), clip(b.bottom, size.Y)}
}

func (b box) scaled(across, down float64) box {
	return box{b.left * across, b.top * down, b.right * across, b.bottom * down}
}

// overlap is the intersection over the union.
func (b box) overlap(other box) float64 {
	shared := box{max(b.left, other.left), max(b.top, other.top), min(b.right, other.right), min(b.bottom, other.bottom)}
	if shared.empty() {
		return 0
	}
	area := func(b box) float64 { return b.width() * b.height() }
	return area(shared) / (area(b) + area(other) - area(shared))
}
