package fasterrcnn

import (
	"image"
	"math"
	"slices"

	"anuvad/engine/tensor"
	"anuvad/models/detection"
)

const (
	shortSide, longestSide = 800, 1333
	mostObjects            = 100
	mostObjectOverlap      = 0.5
	proposalsAtOnce        = 25 // each takes over 2 MB on its way through the head
)

var (
	shades        = tensor.Shades{Mean: [3]float32{123.675, 116.28, 103.53}, Spread: [3]float32{1, 1, 1}}
	proposalUnits = shiftUnits{move: 10, growth: 5}
)

// fit rounds as Detectron2 does, which scales twice.
func fit(size image.Point) image.Point {
	if size.X < size.Y {
		turned := fit(image.Pt(size.Y, size.X))
		return image.Pt(turned.Y, turned.X)
	}
	width := shortSide / float64(size.Y) * float64(size.X)
	shrink := min(1, longestSide/width)
	return image.Pt(int(math.Round(width*shrink)), max(1, int(math.Round(shortSide*shrink))))
}

// Detect returns the objects that score above the threshold, a hundred at most.
func (m *Model) Detect(picture *image.RGBA, threshold float64) (objects []detection.Object, err error) {
	var candidates []candidate
	original := picture.Rect.Size()
	size := fit(original)
	err = m.parameters.Backend().Run(func(s *tensor.Scope) {
		features := m.features(s, picture, size)
		for proposals := range slices.Chunk(m.proposer.propose(s, features, size), proposalsAtOnce) {
			logits, shifts := m.judge(s, features, proposals)
			candidates = append(candidates, likely(proposals, logits, shifts, size, threshold)...)
		}
	})
	if err != nil {
		return nil, err
	}
	sortBestFirst(candidates)
	for _, c := range suppress(candidates, mostObjectOverlap, mostObjects) {
		b := c.scaled(float64(original.X)/float64(size.X), float64(original.Y)/float64(size.Y)).clipped(original)
		if !b.empty() {
			objects = append(objects, detection.Object{Class: classNames[c.class], Score: c.score, Box: [4]float64{b.left, b.top, b.right, b.bottom}})
		}
	}
	return objects, nil
}

func (m *Model) features(s *tensor.Scope, picture *image.RGBA, size image.Point) tensor.Tensor {
	return s.Only(func() tensor.Tensor { return m.backbone.Apply(s, s.Picture(picture, size, shades)) })
}

// judge returns the proposals' logits, [proposals, classes+1], and their shifts, [proposals, classes, 4].
func (m *Model) judge(s *tensor.Scope, features tensor.Tensor, proposals []candidate) (logits, shifts []float32) {
	s.Within(func() {
		regions, cell := make([]tensor.Tensor, len(proposals)), 1/float64(m.backbone.Stride)
		for i, proposal := range proposals {
			regions[i] = align(features, proposal.scaled(cell, cell))
		}
		x := m.head.Apply(s, s.Join(regions)).MeanCell() // [proposals, channels]
		logits, shifts = x.Linear(m.classes).Floats(), x.Linear(m.shifts).Floats()
	})
	return logits, shifts
}

// likely returns a candidate for each class of each proposal whose probability is above the threshold.
func likely(proposals []candidate, logits, shifts []float32, size image.Point, threshold float64) (candidates []candidate) {
	const classes = len(classNames)
	for i, proposal := range proposals {
		for class, score := range softmax(logits[i*(classes+1):][:classes+1])[:classes] {
			if score > threshold {
				shifted := proposal.shifted(shifts[4*(i*classes+class):], proposalUnits)
				candidates = append(candidates, candidate{shifted.clipped(size), class, score})
			}
		}
	}
	return candidates
}

func softmax(logits []float32) []float64 {
	shares, most, sum := make([]float64, len(logits)), slices.Max(logits), 0.0
	for i, logit := range logits {
		shares[i] = math.Exp(float64(logit - most))
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}
