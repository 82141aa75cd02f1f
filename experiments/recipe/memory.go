package recipe

import "cmp"

// WidePart is the most pieces that a wide model works on at once, on any device.
func (t Train) WidePart() int { return cmp.Or(t.PartPieces, 1280) }

// Memory estimates the bytes that training a Transformer takes on a CPU, given its vocabulary and the most pieces that
// it works on at once. A GPU takes about as much.
func (s Settings) Memory(vocabulary, partPieces int) int64 {
	const process, logitRows, searchedPieces = 250 << 20, 384, 3000
	m := s.Model
	tables := 3
	if m.Tied {
		tables = 1
	}
	weights := m.layerWeights() + tables*vocabulary*m.Width
	trained, perLayer := weights, 16*m.Width+2*m.FeedForward
	switch {
	case m.IsMBART() && m.Tune == "none":
		trained, partPieces = 0, 0
	case m.IsMBART() && m.Tune == "lora":
		trained, perLayer = m.LoRARank*m.Layers*(25*m.Width+4*m.FeedForward), perLayer+16*m.Width+2*m.FeedForward
	}
	perPiece := m.Layers * perLayer
	if s.Train.Recompute {
		perPiece = 2*m.Layers*m.Width + 2*perLayer
	}
	perTrained := 3 // a gradient and two moments
	if s.Train.AverageSteps > 0 {
		perTrained++
	}
	if s.Train.RDrop > 0 {
		partPieces *= 2
	}
	working := max(partPieces*perPiece+min(partPieces/2, logitRows)*vocabulary, searchedPieces*m.Layers*8*m.Width)
	return process + 4*int64(weights+perTrained*trained+working)
}
