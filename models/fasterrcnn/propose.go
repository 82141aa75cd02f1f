package fasterrcnn

import (
	"image"
	"math"
	"slices"

	"anuvad/engine/layers"
	"anuvad/engine/tensor"
	"anuvad/models/resnet"
)

const (
	anchorsConsidered   = 6000
	mostProposals       = 1000
	mostProposalOverlap = 0.7
)

var anchorUnits = shiftUnits{move: 1, growth: 1}

type anchor struct{ width, height float64 }

// anchors are the sizes of the boxes that each cell judges, which are centred on its top left corner.
var anchors = func() (all []anchor) {
	for _, side := range []float64{32, 64, 128, 256, 512} {
		for _, tallness := range []float64{0.5, 1, 2} {
			all = append(all, anchor{side / math.Sqrt(tallness), side * math.Sqrt(tallness)})
		}
	}
	return all
}()

// proposer is the region proposal network.
type proposer struct {
	hidden, objectness, shifts tensor.Convolution
	stride                     int
}

func declareProposer(p *layers.Pretrained, backbone resnet.Network) proposer {
	width := p.Outputs(proposerLayers + "conv")
	return proposer{
		hidden:     p.Convolution(proposerLayers+"conv", "", backbone.Channels, 3, 1),
		objectness: p.Convolution(proposerLayers+"objectness_logits", "", width, 1, 1),
		shifts:     p.Convolution(proposerLayers+"anchor_deltas", "", width, 1, 1),
		stride:     backbone.Stride,
	}
}

// propose returns the boxes likeliest to hold something, given the features of a picture of that size.
func (p proposer) propose(s *tensor.Scope, features tensor.Tensor, size image.Point) []candidate {
	var logits, shifts []float32 // [rows, columns, anchors] and [rows, columns, anchors, 4]
	s.Within(func() {
		hidden := features.ConvolveRelu(p.hidden)
		logits, shifts = hidden.Convolve(p.objectness).Floats(), hidden.Convolve(p.shifts).Floats()
	})
	candidates, columns := make([]candidate, len(logits)), features.Shape()[2]
	for i, logit := range logits {
		cell, sides := i/len(anchors), anchors[i%len(anchors)]
		placed := around(float64(cell%columns*p.stride), float64(cell/columns*p.stride), sides.width, sides.height)
		candidates[i] = candidate{box: placed.shifted(shifts[4*i:], anchorUnits).clipped(size), score: float64(logit)}
	}
	sortBestFirst(candidates)
	best := slices.DeleteFunc(candidates[:min(len(candidates), anchorsConsidered)], candidate.empty)
	return suppress(best, mostProposalOverlap, mostProposals)
}
