package typeset

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// Span is a stretch of a line in one colour. A cluster takes the colour of the span in which it starts.
type Span struct {
	Text            string
	Fg, Bg          color.RGBA
	Bold, Underline bool
}

// shades is how many steps lead from a background to its text's colour. Each one costs a pass of sixels.
const shades = 6

// Draw sets one line, em pixels to the em, in a picture of the given size. Colour 0 of the picture is the background.
// A line whose tallest and deepest signs would not fit is moved, and then flattened, rather than clipped.
func (s *Setter) Draw(spans []Span, size image.Point, em float64, background color.RGBA) *image.Paletted {
	var text strings.Builder
	ends := make([]int, len(spans))
	for i, span := range spans {
		text.WriteString(span.Text)
		ends[i] = text.Len()
	}
	top, bottom := 0.0, 0.0
	for _, w := range s.shapeLine(text.String()) {
		top, bottom = max(top, w.top), min(bottom, w.bottom)
	}
	height := float64(size.Y)
	tall := min(em, math.Floor(2*height/(top-bottom))/2)
	baseline := math.Round(max(min(height/2+0.31*em, height+bottom*tall), top*tall))

	line := s.ink.blank(size)
	s.ink = line
	pen := 0.0
	for at, w := range s.shapeLine(text.String()) {
		for _, g := range w.glyphs {
			i, _ := slices.BinarySearch(ends, at+g.cluster+1)
			from, to := int(math.Round(pen+g.left*em)), int(math.Round(pen+(g.left+g.advance)*em))
			line.claim(from, to, i)
			if spans[i].Underline {
				y := min(int(baseline+0.3*em), size.Y-1)
				line.fill(image.Rect(from, y, to, y+1), i)
			}
			if g.face == nil {
				continue
			}
			quarters := int(math.Round(4 * (pen + g.x*em)))
			mask := s.mask(maskKey{g.face, g.id, em, tall, quarters & 3, spans[i].Bold})
			line.stamp(mask, image.Pt(quarters>>2, int(math.Round(baseline-g.y*tall))), i)
		}
		pen += w.advance * em
	}
	return line.colour(spans, background)
}

type maskKey struct {
	face       *font.Face
	id         font.GID
	wide, tall float64 // pixels to the em
	quarters   int     // of a pixel, to the right
	bold       bool
}

// mask fills a glyph's outline. The mask's bounds are relative to the glyph's origin.
func (s *Setter) mask(key maskKey) *image.Alpha {
	if mask, ok := s.masks[key]; ok {
		return mask
	}
	if len(s.masks) >= maxCached {
		clear(s.masks)
	}
	outline, _ := key.face.GlyphDataOutline(key.id)
	box, _ := key.face.GlyphExtents(key.id)
	scaleX, scaleY := float32(key.wide)/float32(key.face.Upem()), float32(key.tall)/float32(key.face.Upem())
	bounds := image.Rect(int(box.XBearing*scaleX), int(-box.YBearing*scaleY),
		int((box.XBearing+box.Width)*scaleX), int(-(box.YBearing+box.Height)*scaleY)).Inset(-3)
	shifts := []float32{float32(key.quarters) / 4}
	if key.bold {
		shifts = append(shifts, shifts[0]+min(float32(key.wide)/40, 1))
	}
	mask := image.NewAlpha(bounds)
	for _, shift := range shifts {
		path := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
		for _, segment := range outline.Segments {
			var x, y [3]float32
			for i, point := range segment.Args {
				x[i], y[i] = point.X*scaleX+shift-float32(bounds.Min.X), -point.Y*scaleY-float32(bounds.Min.Y)
			}
			switch segment.Op {
			case opentype.SegmentOpMoveTo:
				path.ClosePath()
				path.MoveTo(x[0], y[0])
			case opentype.SegmentOpLineTo:
				path.LineTo(x[0], y[0])
			case opentype.SegmentOpQuadTo:
				path.QuadTo(x[0], y[0], x[1], y[1])
			case opentype.SegmentOpCubeTo:
				path.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
			}
		}
		path.ClosePath()
		path.Draw(mask, bounds, image.Opaque, image.Point{})
	}
	s.masks[key] = mask
	return mask
}
