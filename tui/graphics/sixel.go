package graphics

import (
	"bytes"
	"fmt"
	"image"
	"strconv"
)

// EncodeSixel returns the sequence that draws a picture at the cursor. It works from the picture's own palette, where
// a general encoder would spend a frame's time on choosing one; and it lays colour 0 under each band in one stroke,
// which suits text on a plain background.
func EncodeSixel(picture *image.Paletted) []byte {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	// Mode 1 leaves alone the rows that pad the last band.
	out := fmt.Appendf(nil, "\x1bP0;1q\"1;1;%d;%d", width, height)
	for i, colour := range picture.Palette {
		c := Opaque(colour)
		out = fmt.Appendf(out, "#%d;2;%d;%d;%d", i, percent(c.R), percent(c.G), percent(c.B))
	}
	sixels := make([]byte, len(picture.Palette)*width) // one band: a row for each colour
	reach := make([]int, len(picture.Palette))         // how far along it each colour is used
	for top := 0; top < height; top += 6 {
		rows := min(6, height-top)
		for row := range rows {
			for x, colour := range picture.Pix[(top+row)*picture.Stride:][:width] {
				if colour != 0 {
					sixels[int(colour)*width+x] |= 1 << row
					reach[colour] = max(reach[colour], x+1)
				}
			}
		}
		if top > 0 {
			out = append(out, '-')
		}
		out = appendRun(append(out, "#0"...), 1<<rows-1, width)
		for colour, end := range reach {
			if end == 0 {
				continue
			}
			used := sixels[colour*width:][:end]
			out = appendRuns(strconv.AppendInt(append(out, "$#"...), int64(colour), 10), used)
			clear(used)
		}
		clear(reach)
	}
	return bytes.Clone(append(out, "\x1b\\"...))
}

func percent(channel uint8) int { return (int(channel)*100 + 127) / 255 }

func appendRuns(out, sixels []byte) []byte {
	for start, end := 0, 0; start < len(sixels); start = end {
		for end < len(sixels) && sixels[end] == sixels[start] {
			end++
		}
		out = appendRun(out, sixels[start], end-start)
	}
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
