package search

import "anuvad/engine/tensor"

// Ensemble steps several models as one. Output turns their states, side by side, into logits.
type Ensemble struct {
	Scope   *tensor.Scope
	Members []Stepper
	Output  tensor.Affine
}

// Step is a Stepper's.
func (e Ensemble) Step(parents []int, pieces []int32) (tensor.Tensor, tensor.Affine) {
	states := make([]tensor.Tensor, len(e.Members)) // each [hypotheses, its width]
	for i, member := range e.Members {
		states[i], _ = member.Step(parents, pieces)
	}
	return e.Scope.SideBySide(states), e.Output
}

// Refill is a Refiller's, if every member is one.
func (e Ensemble) Refill(kept []int, first, count int) {
	for _, member := range e.Members {
		member.(Refiller).Refill(kept, first, count)
	}
}
