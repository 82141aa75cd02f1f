package chart

import (
	"anuvad/themes"
	"anuvad/tui/screen"
)

// A braille cell is two dots wide and four tall.
const dotsAcross, dotsDown = 2, 4

const blankBraille = '\u2800'

var dotBits = [dotsDown][dotsAcross]byte{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// dots is a grid of braille cells. A cell has only one colour: that of the last line to cross it.
type dots struct {
	columns int
	bits    []byte
	styles  []*themes.Style
}

func newDots(columns, rows int) dots {
	return dots{columns, make([]byte, columns*rows), make([]*themes.Style, columns*rows)}
}

func (d dots) set(x, y int, style *themes.Style) {
	cell := y/dotsDown*d.columns + x/dotsAcross
	d.bits[cell] |= dotBits[y%dotsDown][x%dotsAcross]
	d.styles[cell] = style
}

func (d dots) paint(c *screen.Canvas) {
	for cell, bits := range d.bits {
		if bits != 0 {
			c.Set(cell%d.columns, cell/d.columns, *d.styles[cell], blankBraille+rune(bits))
		}
	}
}
