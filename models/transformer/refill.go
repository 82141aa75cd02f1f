package transformer

import "anuvad/engine/tensor"

// Queue is Begin for a search that takes the pairs up a few at a time, with Refill, and has at most window at once.
// Each may cache the given number of steps, summed over its hypotheses.
func (m *Model) Queue(s *tensor.Scope, pairs []Pair, window, steps int) *Stepper {
	d, longest := m.newStepper(s, pairs, window*(steps+m.Forced())), 0
	for _, pair := range pairs {
		longest = max(longest, len(m.tagTokens(pair))+len(pair.Source)+1)
	}
	d.memory = m.roomForKeys(s, window*longest)
	return d
}

// Refill keeps those hypotheses of the step before and begins the next count pairs, numbered in that order.
func (d *Stepper) Refill(kept []int, count int) {
	d.keep(kept)
	d.scope.Within(func() {
		remembered, first := d.compact(), len(d.sources)
		sources := d.model.sources(d.pairs[first : first+count])
		for layer, fresh := range d.model.encode(d.scope, sources) {
			d.memory[layer].SetRows(remembered, fresh)
		}
		for _, rows := range sources.sentences {
			for i := range rows {
				rows[i] += int32(remembered)
			}
		}
		d.sources = append(d.sources, sources.sentences...)
		d.open(first)
	})
}

// compact moves the rows that the hypotheses still read to the front, and returns how many those of memory are.
func (d *Stepper) compact() (remembered int) {
	var own, source packer
	for i, h := range d.hypotheses {
		d.hypotheses[i].rows = own.place(h.rows)
		if i == 0 || h.sentence != d.hypotheses[i-1].sentence {
			d.sources[h.sentence] = source.place(d.sources[h.sentence])
		}
	}
	own.move(d.scope, d.cache)
	source.move(d.scope, d.memory)
	d.cached = len(own.rows)
	return len(source.rows)
}

// packer gives rows new places from 0 on, in the order in which it first sees them.
type packer struct {
	rows   []int32
	places map[int32]int32
}

func (p *packer) place(rows []int32) []int32 {
	if p.places == nil {
		p.places = map[int32]int32{}
	}
	places := make([]int32, len(rows))
	for i, row := range rows {
		place, seen := p.places[row]
		if !seen {
			place = int32(len(p.rows))
			p.places[row], p.rows = place, append(p.rows, row)
		}
		places[i] = place
	}
	return places
}

func (p *packer) move(s *tensor.Scope, tables []tensor.Tensor) {
	for _, table := range tables {
		if len(p.rows) > 0 {
			s.Within(func() { table.SetRows(0, table.Pick(p.rows)) })
		}
	}
}
