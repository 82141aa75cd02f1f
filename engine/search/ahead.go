package search

import (
	"slices"

	"anuvad/engine/tensor"
)

// stepsAhead is how many steps a GPU still has to do when the host waits for one. As many are wasted at the end.
const stepsAhead = 2

// GPUStepper is a Stepper that can also continue hypotheses which only a GPU knows.
type GPUStepper interface {
	// Beams starts each sentence's, in place of a first Step.
	Beams(size, steps int) *tensor.Beams
	// StepBeams is Step, for every row of them.
	StepBeams(*tensor.Beams) (tensor.Tensor, tensor.Affine)
}

// runAhead lets the GPU choose the living hypotheses, which it does as beam.advance would. The host follows some
// steps behind, over the same candidates, to learn what has ended and when to stop.
func runAhead(model GPUStepper, beams []beam, width int, settings *Settings) {
	living := model.Beams(settings.Beam, settings.MaxPieces)
	predict := func() (tensor.Tensor, tensor.Affine) { return model.StepBeams(living) }
	var started []tensor.Candidates
	for step := 0; step < settings.MaxPieces && slices.ContainsFunc(beams, func(b beam) bool { return len(b.alive) > 0 }); step++ {
		for len(started) < min(step+1+stepsAhead, settings.MaxPieces) {
			var banned [][]bool
			for _, b := range beams {
				banned = append(banned, slices.Repeat([][]bool{settings.bannedAt(len(started), b.prefix)}, settings.Beam)...)
			}
			started = append(started, living.Advance(predict, banned, width, settings.End))
		}
		ids, logProbabilities := started[step]()
		for i := range beams {
			beams[i].advance(i*settings.Beam, width, ids, logProbabilities, settings)
		}
	}
}
