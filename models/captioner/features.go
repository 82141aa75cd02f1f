package captioner

import "math"

// Features are a region's, as bf16: a corpus of them is held in memory.
type Features []uint16

// NewFeatures rounds values to bf16.
func NewFeatures(values []float32) Features {
	features := make(Features, len(values))
	for i, value := range values {
		features[i] = uint16((math.Float32bits(value) + 1<<15) >> 16)
	}
	return features
}

func (f Features) appendTo(values []float32, weight float32) []float32 {
	for _, feature := range f {
		values = append(values, weight*math.Float32frombits(uint32(feature)<<16))
	}
	return values
}
