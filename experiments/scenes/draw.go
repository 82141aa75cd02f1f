package scenes

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// An outline is a polygon: x and y in turn, in hundredths of the object's box. Where a clockwise and an anticlockwise
// outline overlap, they leave a hole.
type outline []float32

var (
	ballShape       = []outline{ring(50, 50, func(float64) float64 { return 50 })}
	boatShape       = []outline{{0, 70, 100, 70, 80, 100, 20, 100}, {52, 0, 90, 64, 52, 64}, {46, 16, 46, 64, 16, 64}}
	boxShape        = []outline{{0, 0, 100, 0, 100, 22, 0, 22}, {7, 27, 93, 27, 93, 100, 7, 100}}
	cupShape        = []outline{{0, 0, 74, 0, 72, 18, 100, 18, 100, 66, 67, 66, 63, 100, 11, 100}, {72, 30, 69, 54, 89, 54, 89, 30}}
	fishShape       = []outline{{0, 50, 14, 28, 34, 18, 48, 0, 54, 22, 76, 42, 100, 18, 100, 82, 76, 58, 54, 78, 48, 100, 34, 82, 14, 72}, {18, 40, 18, 48, 26, 48, 26, 40}}
	flowerShape     = []outline{ring(50, 36, func(a float64) float64 { return 16 + 20*math.Abs(math.Cos(3*a)) }), {47, 54, 53, 54, 53, 100, 47, 100}, {53, 94, 66, 78, 86, 76, 74, 92}}
	houseShape      = []outline{{50, 0, 100, 45, 86, 45, 86, 100, 61, 100, 61, 64, 39, 64, 39, 100, 14, 100, 14, 45, 0, 45}}
	kiteShape       = []outline{{50, 0, 90, 36, 53, 82, 66, 100, 34, 100, 47, 82, 10, 36}}
	starShape       = []outline{{50, 0, 62, 37, 100, 38, 69, 61, 81, 100, 50, 77, 19, 100, 31, 61, 0, 38, 38, 37}}
	cricketBatShape = []outline{{94, 0, 100, 6, 72, 34, 76, 46, 22, 100, 8, 92, 0, 78, 54, 24, 66, 28}}
	fruitBatShape   = []outline{{0, 20, 36, 38, 41, 14, 47, 28, 53, 28, 59, 14, 64, 38, 100, 20, 96, 66, 83, 54, 75, 74, 63, 62, 50, 88, 37, 62, 25, 74, 17, 54, 4, 66}}
)

var backdrops = [...]color.RGBA{alone: {176, 186, 196, 255}, phrase: {176, 186, 196, 255}, sentence: {200, 170, 140, 255}}

// ring is a clockwise outline round a centre, whose radius depends on the angle.
func ring(x, y float64, radius func(angle float64) float64) outline {
	const corners = 72
	var o outline
	for i := range corners {
		angle := 2 * math.Pi * float64(i) / corners
		o = append(o, float32(x+radius(angle)*math.Cos(angle)), float32(y+radius(angle)*math.Sin(angle)))
	}
	return o
}

// Draw paints the picture, Side pixels square.
func (s Scene) Draw() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, Side, Side))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(backdrops[s.pattern]), image.Point{}, draw.Src)
	for _, object := range s.Shown() {
		pen := vector.NewRasterizer(object.Box.Dx(), object.Box.Dy())
		scale := float32(object.Box.Dx()) / 100
		for _, o := range object.kind.shape {
			pen.MoveTo(o[0]*scale, o[1]*scale)
			for i := 2; i < len(o); i += 2 {
				pen.LineTo(o[i]*scale, o[i+1]*scale)
			}
			pen.ClosePath()
		}
		pen.Draw(picture, object.Box, image.NewUniform(object.colour.paint), image.Point{})
	}
	return picture
}
