package detr

import (
	"image"
	"math"
	"slices"

	"anuvad/engine/tensor"
	"anuvad/models/detection"
)

// A picture is resized to these sides, as in DETR's evaluation.
const (
	shortSide   = 800
	longestSide = 1333
)

// fit rounds as transformers does.
func fit(size image.Point) image.Point {
	if size.X < size.Y {
		turned := fit(image.Pt(size.Y, size.X))
		return image.Pt(turned.Y, turned.X)
	}
	width, height, wanted := float64(size.X), float64(size.Y), float64(shortSide)
	if width/height*shortSide > longestSide {
		wanted = longestSide * height / width
	}
	if rounded := max(1, int(math.RoundToEven(wanted))); rounded != size.Y || size.X > 2*longestSide {
		return image.Pt(int(wanted*width/height), rounded)
	}
	return size
}

// sinePlaces describes each cell's row and then its column by waves of many lengths, [height*width, channels].
func sinePlaces(height, width, channels int) []float32 {
	waves := func(count int) [][]float32 {
		all := make([][]float32, count)
		for place := range all {
			for i := 0; i < channels/2; i += 2 {
				sine, cosine := math.Sincos(2 * math.Pi * float64(place+1) / (float64(count) + 1e-6) / math.Pow(10000, float64(2*i)/float64(channels)))
				all[place] = append(all[place], float32(sine), float32(cosine))
			}
		}
		return all
	}
	places, columns := make([]float32, 0, height*width*channels), waves(width)
	for _, row := range waves(height) {
		for _, column := range columns {
			places = append(append(places, row...), column...)
		}
	}
	return places
}

// Detect returns the objects that score above the threshold.
func (m *Model) Detect(picture *image.RGBA, threshold float64) (objects []detection.Object, err error) {
	var classes, boxes []float32
	size := picture.Rect.Size()
	err = m.parameters.Backend().Run(func(s *tensor.Scope) { classes, boxes = m.predict(s, s.Picture(picture, fit(size), m.Shades())) })
	for logits := range slices.Chunk(classes, len(m.Classes)+1) {
		best, odds := slices.Max(logits[:len(m.Classes)]), 0.0
		for _, logit := range logits {
			odds += math.Exp(float64(logit - best))
		}
		if 1/odds > threshold {
			pixels := func(i, side int) float64 { return float64(side) / (1 + math.Exp(-float64(boxes[i]))) }
			x, y, width, height := pixels(0, size.X), pixels(1, size.Y), pixels(2, size.X), pixels(3, size.Y)
			objects = append(objects, detection.Object{Class: m.Classes[slices.Index(logits, best)], Score: 1 / odds,
				Box: [4]float64{x - width/2, y - height/2, x + width/2, y + height/2}})
		}
		boxes = boxes[4:]
	}
	return objects, err
}
