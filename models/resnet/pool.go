package resnet

import (
	"image"
	"math"
)

// Map is a picture's features, [Side, Side, Channels].
type Map struct {
	Values         []float32
	Side, Channels int
	Picture        image.Rectangle
}

// Pool is the RoI pooling of Girshick (2015), as torchvision has it: each channel's most in each of grid x grid parts of
// a box of the picture. It returns [grid, grid, Channels].
func (m Map) Pool(box image.Rectangle, grid int) []float32 {
	box = box.Sub(m.Picture.Min)
	pooled := make([]float32, 0, grid*grid*m.Channels)
	for row := range grid {
		top, bottom := m.part(box.Min.Y, box.Max.Y, m.Picture.Dy(), row, grid)
		for column := range grid {
			left, right := m.part(box.Min.X, box.Max.X, m.Picture.Dx(), column, grid)
			pooled = append(pooled, m.cell(left, top)...)
			most := pooled[len(pooled)-m.Channels:]
			for y := top; y < bottom; y++ {
				for x := left; x < right; x++ {
					for channel, value := range m.cell(x, y) {
						if value > most[channel] {
							most[channel] = value
						}
					}
				}
			}
		}
	}
	return pooled
}

func (m Map) cell(x, y int) []float32 { return m.Values[(y*m.Side+x)*m.Channels:][:m.Channels] }

// part returns the cells of one of the parts of the pixels from start up to end. Those pixels' cells are the ones that
// they lie in, so no box is empty and none reaches past the map.
func (m Map) part(start, end, pixels, part, parts int) (from, to int) {
	first, last := start*m.Side/pixels, (end-1)*m.Side/pixels
	size := float64(last-first+1) / float64(parts)
	return first + int(float64(part)*size), min(last+1, first+int(math.Ceil(float64(part+1)*size)))
}
