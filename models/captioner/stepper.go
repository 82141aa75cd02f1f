package captioner

import "anuvad/engine/tensor"

// Stepper writes a piece at a time, for search.
type Stepper struct {
	model   *Model
	scope   *tensor.Scope
	context tensor.Tensor
	kept    []state // outlives the tensors of a step
	regions []int32 // of each hypothesis
}

// Begin looks at the examples' regions, with room for the given number of hypotheses at once.
func (m *Model) Begin(s *tensor.Scope, examples []Example, hypotheses int) *Stepper {
	d := &Stepper{model: m, scope: s, context: m.see(s, examples), kept: m.blank(s, hypotheses)}
	for i := range examples {
		d.regions = append(d.regions, int32(i))
	}
	return d
}

// Step continues hypothesis parents[i] of the step before (at first, that region) with pieces[i], and returns the new
// outputs, [hypotheses, width], and the layer that turns them into logits.
func (d *Stepper) Step(parents []int, pieces []int32) (tensor.Tensor, tensor.Affine) {
	rows, regions := make([]int32, len(parents)), make([]int32, len(parents))
	for i, parent := range parents {
		rows[i], regions[i] = int32(parent), d.regions[parent]
	}
	states := make([]state, len(d.kept))
	for i, kept := range d.kept {
		states[i] = state{kept.output.Pick(rows), kept.memory.Pick(rows)}
	}
	outputs := d.model.advance(states, d.model.read(d.scope, pieces).Add(d.context.Pick(regions)))
	for i, kept := range d.kept {
		kept.output.Rows(0, len(rows)).Set(states[i].output)
		kept.memory.Rows(0, len(rows)).Set(states[i].memory)
	}
	d.regions = regions
	return outputs, d.model.output
}
