// Package detection is what the object detectors have in common.
package detection

import "image"

// Object is something found in a picture.
type Object struct {
	Class string
	Score float64
	Box   [4]float64 // left, top, right and bottom, in the picture's pixels
}

// Detector may be used by several goroutines at once.
type Detector interface {
	// Detect returns the objects that score above the threshold, in any order.
	Detect(picture *image.RGBA, threshold float64) ([]Object, error)
	Close()
}
