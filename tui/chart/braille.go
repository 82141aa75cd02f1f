package chart

import (
	"anuvad/themes"
	"anuvad/tui/screen"
)

// A braille cell is two dots wide and four tall.
const dotsAcross, dotsDown = 2, 4

const blankBraille = '\u2800'

var dotBits = [dotsDown][dotsAcross]byte{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// dots is one line's share of a grid of braille cells. A cell has only one colour, so lines are painted one at a time
// and a cell keeps the last that crosses it.
type dots struct {
	columns int
	cells   []byte
}

func (d dots) set(x, y int) {
	d.cells[y/dotsDown*d.columns+x/dotsAcross] |= dotBits[y%dotsDown][x%dotsAcross]
}

func (d dots) paint(c *screen.Canvas, style themes.Style) {
	for i, bits := range d.cells {
		if bits != 0 {
			c.Set(i%d.columns, i/d.columns, style, blankBraille+rune(bits))
		}
	}
}
