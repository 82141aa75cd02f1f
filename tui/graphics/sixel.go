package graphics

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strconv"
)

// bandHeight is how many pixels one sixel stacks.
const bandHeight = 6

// EncodeSixel returns the sequence that draws a picture at the cursor. It works from the picture's own palette, where
// a general encoder would spend a frame's time on choosing one.
func EncodeSixel(picture *image.Paletted) []byte {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	// Mode 1 leaves alone the rows that pad the last band.
	out := fmt.Appendf(nil, "\x1bP0;1q\"1;1;%d;%d", width, height)
	var used [256]bool
	for y := range height {
		for _, colour := range picture.Pix[y*picture.Stride:][:width] {
			used[colour] = true
		}
	}
	b := band{width: width, sixels: make([]byte, len(picture.Palette)*width), free: make([]byte, width)}
	// Registers are numbered with no gaps: tmux would pass a gap on as a colour that makes xterm drop the picture.
	registers := 0
	for i, colour := range picture.Palette {
		if c := Opaque(colour); used[i] {
			out = fmt.Appendf(out, "#%d;2;%d;%d;%d", registers, percent(c.R), percent(c.G), percent(c.B))
			b.register[i] = uint8(registers)
			registers++
		}
	}
	for top := 0; top < height; top += bandHeight {
		if top > 0 {
			out = append(out, '-')
		}
		b.read(picture, top)
		out = b.paint(out)
	}
	return bytes.Clone(append(out, "\x1b\\"...))
}

func percent(channel uint8) int { return (int(channel)*100 + 127) / 255 }

// band is six rows of a picture. It is painted in passes from left to right, and a pass changes colour as it goes.
type band struct {
	width    int
	register [256]uint8 // by place in the palette
	sixels   []byte     // a row for each colour
	free     []byte     // by column, the pixels that have not had their own colour yet, and so may be painted in any
	strokes  []stroke
}

// stroke is a stretch of columns that need a colour.
type stroke struct{ colour, from, to int }

func (b *band) read(picture *image.Paletted, top int) {
	const longestGap = 6 // a longer one costs more to cross than to name the colour again
	rows, pixels, stride := min(bandHeight, picture.Rect.Dy()-top), picture.Pix[top*picture.Stride:], picture.Stride
	var latest [256]int // each colour's last stroke, from 1
	for x := range b.width {
		b.free[x] = 1<<rows - 1
		for row, end := 0, 0; row < rows; row = end {
			index := pixels[row*stride+x]
			for end++; end < rows && pixels[end*stride+x] == index; {
				end++
			}
			colour := int(b.register[index])
			b.sixels[colour*b.width+x] |= 1<<end - 1<<row
			if latest[colour] == 0 || x-b.strokes[latest[colour]-1].to > longestGap {
				b.strokes = append(b.strokes, stroke{colour: colour, from: x})
				latest[colour] = len(b.strokes)
			}
			b.strokes[latest[colour]-1].to = x + 1
		}
	}
}

func (b *band) paint(out []byte) []byte {
	for len(b.strokes) > 0 {
		x := 0
		b.strokes = slices.DeleteFunc(b.strokes, func(s stroke) bool {
			if s.from < x {
				return false
			}
			out = strconv.AppendInt(append(out, '#'), int64(s.colour), 10)
			out, x = b.appendStroke(appendRun(out, 0, s.from-x), s), s.to
			return true
		})
		if len(b.strokes) > 0 {
			out = append(out, '$')
		}
	}
	return out
}

// appendStroke spills over free pixels wherever that makes a run longer. A first pass is thus solid, and nearly free.
func (b *band) appendStroke(out []byte, s stroke) []byte {
	own, free := b.sixels[s.colour*b.width:][s.from:s.to], b.free[s.from:s.to]
	for start, end := 0, 0; start < len(own); start = end {
		must, may := own[start], free[start]
		for end++; end < len(own) && (must|own[end])&^(may&free[end]) == 0; end++ {
			must, may = must|own[end], may&free[end]
		}
		out = appendRun(out, must, end-start)
	}
	for x := range own {
		free[x] &^= own[x]
	}
	clear(own)
	return out
}

func appendRun(out []byte, sixel byte, count int) []byte {
	if count > 3 {
		out, count = strconv.AppendInt(append(out, '!'), int64(count), 10), 1
	}
	for range count {
		out = append(out, '?'+sixel)
	}
	return out
}
