package train

import "math"

// Tally sums a loss and what it was measured on.
type Tally struct {
	Loss      float64 `json:"loss"`
	Predicted int     `json:"predicted"`
	Seconds   float64 `json:"seconds"`
}

// Add counts another tally in.
func (t *Tally) Add(other Tally) {
	t.Loss, t.Predicted, t.Seconds = t.Loss+other.Loss, t.Predicted+other.Predicted, t.Seconds+other.Seconds
}

// Perplexity is per predicted piece.
func (t Tally) Perplexity() float64 { return math.Exp(t.Loss / float64(t.Predicted)) }

// Speed is predicted pieces a second.
func (t Tally) Speed() float64 { return float64(t.Predicted) / t.Seconds }

// Finite reports whether the perplexity is a number. A loss too large for that has diverged as surely as a NaN.
func (t Tally) Finite() bool { return t.Perplexity() < math.Inf(1) }
