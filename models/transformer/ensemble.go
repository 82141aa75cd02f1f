package transformer

import "anuvad/engine/tensor"

// Ensemble is models of one vocabulary that predict together, by the normalised geometric mean of their distributions.
// That is the softmax of their mean logits, which Output makes of all their states side by side.
type Ensemble struct {
	members []*Model
	Output  tensor.Affine
	own     *tensor.Parameters
}

// NewEnsemble takes models whose weights are final. The caller must Close it, and them.
func NewEnsemble(members []*Model) (e *Ensemble, err error) {
	e = &Ensemble{members: members}
	var outputs []tensor.Affine
	for _, m := range members {
		outputs = append(outputs, m.output)
	}
	if e.Output, e.own, err = tensor.MeanLayer(outputs); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close frees what the ensemble adds to its members.
func (e *Ensemble) Close() { e.own.Close() }

// Loss is a model's, in a scope that does not train.
func (e *Ensemble) Loss(s *tensor.Scope, pairs []Pair) tensor.Later {
	var states []tensor.Tensor // each [predicted pieces, its width]
	for _, m := range e.members {
		states = append(states, s.Only(func() tensor.Tensor { return m.states(s, pairs) }))
	}
	return s.SideBySide(states).CrossEntropy(e.Output, e.members[0].predicted(pairs))
}
