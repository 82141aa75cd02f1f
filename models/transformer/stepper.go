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
	cached        int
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

// Step continues hypothesis parents[i] of the step before (at first, that sentence) with pieces[i], and returns the
// new states, [hypotheses, width], and the layer that turns them into logits.
func (d *Stepper) Step(parents []int, pieces []int32) (tensor.Tensor, tensor.Affine) {
	if d.cached == 0 && d.model.BART { // the code follows the start, whatever the model would say
		d.advance(parents, slices.Repeat([]int32{d.model.Start}, len(parents)))
		parents, pieces = make([]int, len(parents)), make([]int32, len(parents))
		for i, h := range d.hypotheses {
			parents[i], pieces[i] = i, d.pairs[h.sentence].To
		}
	}
	return d.advance(parents, pieces), d.model.output
}

func (d *Stepper) advance(parents []int, pieces []int32) tensor.Tensor {
	v := &view{memory: d.memory, withPast: func(layer int, fresh tensor.Tensor) tensor.Tensor {
		d.cache[layer].Rows(d.cached, len(pieces)).Set(fresh)
		return d.cache[layer]
	}}
	targets, next := d.model.newSide(), make([]history, len(parents))
	for i, parent := range parents {
		past := d.hypotheses[parent]
		next[i] = history{past.sentence, slices.Concat(past.rows, []int32{int32(d.cached + i)})}
		targets.add(d.pairs[past.sentence].To, len(past.rows), pieces[i])
		v.own.Add(1, next[i].rows)
		v.source.Add(1, d.sources.sentences[past.sentence])
	}
	states := d.model.decode(d.scope, targets, v)
	d.hypotheses, d.cached = next, d.cached+len(pieces)
	return states
}
