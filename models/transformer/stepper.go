package transformer

import (
	"slices"

	"anuvad/engine/tensor"
)

// Stepper decodes a piece at a time, for search. Keys and values are appended to a cache and never moved: each
// hypothesis lists the rows that are its past.
type Stepper struct {
	model         *Model
	scope         *tensor.Scope
	pairs         []Pair
	sources       *side
	memory, cache []tensor.Tensor // per layer; the cache is [rows, 2*width]
	cached        int             // rows
	position      int             // of the next piece
	hypotheses    []history
}

type history struct {
	sentence int
	rows     []int32
}

// Begin encodes the pairs' sources, with room to cache the given number of steps, summed over hypotheses.
func (m *Model) Begin(s *tensor.Scope, pairs []Pair, room int) *Stepper {
	d := &Stepper{model: m, scope: s, pairs: pairs, sources: m.sources(pairs)}
	d.memory = m.encode(s, d.sources)
	for range m.decoder {
		d.cache = append(d.cache, s.Empty(room+len(pairs)*m.Forced(), 2*m.Width))
	}
	for i := range pairs {
		d.hypotheses = append(d.hypotheses, history{sentence: i})
	}
	return d
}

// Step continues hypothesis parents[i] of the step before with pieces[i] (at first, that sentence with its opening),
// and returns the new states, [hypotheses, width], and the layer that turns them into logits.
func (d *Stepper) Step(parents []int, pieces []int32) (tensor.Tensor, tensor.Affine) {
	if d.cached == 0 {
		parents, pieces = d.open(parents)
	}
	return d.advance(parents, pieces), d.model.output
}

// open reads the sentences' openings but for their last pieces, and returns the step that reads those.
func (d *Stepper) open(sentences []int) (parents []int, pieces []int32) {
	parents, pieces = slices.Clone(sentences), make([]int32, len(sentences))
	for place := 0; ; place++ {
		for i, sentence := range sentences {
			pieces[i] = d.model.opening(d.pairs[sentence])[place]
		}
		if place == d.model.Forced() {
			return parents, pieces
		}
		d.advance(parents, pieces)
		parents = upTo(len(parents))
	}
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (d *Stepper) advance(parents []int, pieces []int32) tensor.Tensor {
	targets, v, next := d.model.newSide(), new(view), make([]history, len(parents))
	for i, parent := range parents {
		past := d.hypotheses[parent]
		next[i] = history{past.sentence, slices.Concat(past.rows, []int32{int32(d.cached + i)})}
		targets.add(d.pairs[past.sentence].To, d.position, pieces[i])
		v.own.Add(1, next[i].rows)
		v.source.Add(1, d.sources.sentences[past.sentence])
	}
	d.hypotheses = next
	return d.decode(targets, v)
}

// Beams starts a search whose hypotheses stay on a GPU, in place of a first Step.
func (d *Stepper) Beams(size, steps int) *tensor.Beams {
	_, pieces := d.open(upTo(len(d.pairs)))
	pasts := make([][]int32, len(d.pairs))
	for i, h := range d.hypotheses {
		pasts[i] = h.rows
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
		v.source.Add(beams.Size, d.sources.sentences[i])
	}
	return d.decode(targets, v), d.model.output
}

// decode reads one position, and caches its keys and values.
func (d *Stepper) decode(targets *side, v *view) tensor.Tensor {
	v.memory, v.withPast = d.memory, func(layer int, fresh tensor.Tensor) tensor.Tensor {
		d.cache[layer].SetRows(d.cached, fresh)
		return d.cache[layer]
	}
	states := d.model.decode(d.scope, targets, v)
	d.cached, d.position = d.cached+len(targets.pieces), d.position+1
	return states
}
