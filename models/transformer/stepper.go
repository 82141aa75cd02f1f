package transformer

import (
	"slices"

	"anuvad/engine/tensor"
)

// Stepper decodes a piece at a time, for search. Keys and values are appended to a cache, and a step moves none: each
// hypothesis lists the rows that are its past.
type Stepper struct {
	model         *Model
	scope         *tensor.Scope
	pairs         []Pair
	sources       [][]int32       // for each pair that has begun, its rows of memory
	memory, cache []tensor.Tensor // per layer, [rows, 2*width]
	cached        int             // rows
	position      int             // of the next piece of Beams
	hypotheses    []history
}

type history struct {
	sentence int
	rows     []int32
}

// Begin encodes the pairs' sources, with room to cache the given number of steps, summed over hypotheses.
func (m *Model) Begin(s *tensor.Scope, pairs []Pair, room int) *Stepper {
	d, sources := m.newStepper(s, pairs, room+len(pairs)*m.Forced()), m.sources(pairs)
	d.sources, d.memory = sources.sentences, m.encode(s, sources)
	d.open(0, len(pairs))
	return d
}

func (m *Model) newStepper(s *tensor.Scope, pairs []Pair, room int) *Stepper {
	return &Stepper{model: m, scope: s, pairs: pairs, cache: m.roomForKeys(s, room)}
}

func (m *Model) roomForKeys(s *tensor.Scope, rows int) (layers []tensor.Tensor) {
	for range m.decoder {
		layers = append(layers, s.Empty(rows, 2*m.Width))
	}
	return layers
}

// open adds a hypothesis for each of count sentences from first on, which has read its opening but for the last piece.
func (d *Stepper) open(first, count int) {
	fresh, pieces := make([]history, count), make([]int32, count)
	for i := range fresh {
		fresh[i].sentence = first + i
	}
	for range d.model.Forced() {
		d.advance(fresh, pieces)
	}
	d.hypotheses = append(d.hypotheses, fresh...)
}

// Step continues hypothesis parents[i] of the step before with pieces[i] (at first, that sentence with its opening),
// and returns the new states, [hypotheses, width], and the layer that turns them into logits.
func (d *Stepper) Step(parents []int, pieces []int32) (tensor.Tensor, tensor.Affine) {
	d.keep(parents)
	return d.advance(d.hypotheses, pieces), d.model.output
}

func (d *Stepper) keep(hypotheses []int) {
	kept := make([]history, len(hypotheses))
	for i, place := range hypotheses {
		kept[i] = d.hypotheses[place]
	}
	d.hypotheses = kept
}

// advance lengthens each hypothesis by its piece or, while there is some, by the rest of its opening.
func (d *Stepper) advance(hypotheses []history, pieces []int32) tensor.Tensor {
	targets, v := d.model.newSide(), new(view)
	for i, past := range hypotheses {
		pair, piece, position := d.pairs[past.sentence], pieces[i], len(past.rows)
		if position <= d.model.Forced() {
			piece = d.model.opening(pair)[position]
		}
		hypotheses[i].rows = slices.Concat(past.rows, []int32{int32(d.cached + i)})
		targets.add(pair.To, position, piece)
		v.own.Add(1, hypotheses[i].rows)
		v.source.Add(1, d.sources[past.sentence])
	}
	return d.decode(targets, v)
}

// Beams starts a search whose hypotheses stay on a GPU, in place of a first Step.
func (d *Stepper) Beams(size, steps int) *tensor.Beams {
	d.position = d.model.Forced()
	pieces, pasts := make([]int32, len(d.pairs)), make([][]int32, len(d.pairs))
	for i, h := range d.hypotheses {
		pieces[i], pasts[i] = d.model.opening(d.pairs[i])[d.position], h.rows
	}
	return d.scope.NewBeams(size, steps, pieces, pasts)
}

// StepBeams is Step, for every row of the beams.
func (d *Stepper) StepBeams(beams *tensor.Beams) (tensor.Tensor, tensor.Affine) {
	targets, v := d.model.newSide(), &view{own: beams.Extend(d.cached)}
	targets.chosen = beams
	for i, pair := range d.pairs {
		for range beams.Size {
			targets.add(pair.To, d.position, 0)
		}
		v.source.Add(beams.Size, d.sources[i])
	}
	d.position++
	return d.decode(targets, v), d.model.output
}

// decode reads one position, and caches its keys and values.
func (d *Stepper) decode(targets *side, v *view) tensor.Tensor {
	v.memory, v.withPast = d.memory, func(layer int, fresh tensor.Tensor) tensor.Tensor {
		d.cache[layer].SetRows(d.cached, fresh)
		return d.cache[layer]
	}
	states := d.model.decode(d.scope, targets, v)
	d.cached += len(targets.pieces)
	return states
}
