package fasterrcnn

import (
	"math"
	"testing"
)

func TestOverlapIsIntersectionOverUnion(t *testing.T) {
	for other, want := range map[box]float64{
		{0, 0, 4, 2}: 1, {2, 0, 6, 2}: 1.0 / 3, {1, 0, 3, 1}: 0.25, {4, 0, 6, 2}: 0, {5, 3, 6, 4}: 0, {1, 1, 1, 1}: 0,
	} {
		if got := (box{0, 0, 4, 2}).overlap(other); got != want {
			t.Errorf("with %v: %v, want %v", other, got, want)
		}
	}
}

func TestAShiftIsInTheBoxsOwnSidesAndItsGrowthIsLimited(t *testing.T) {
	got := box{10, 20, 30, 60}.shifted([]float32{5, -10, 5 * math.Ln2, 1000}, proposalUnits)
	if want := (box{10, -1250, 50, 1250}); got.overlap(want) < 0.99999 {
		t.Errorf("got %v, want %v", got, want)
	}
}
