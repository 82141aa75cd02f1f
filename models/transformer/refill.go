package transformer

import (
	"slices"

	"anuvad/engine/tensor"
)

// SharesQueue reports whether threads may take from one search.Queue. Which takes a sentence is chance, so its batch must not matter.
func (m *Model) SharesQueue() bool { return m.Base.Backend().IgnoresBatch(m.Width / m.Heads) }

// Queue is Begin for a search that takes the pairs up a few at a time, with Refill, and has at most window at once.
// Each may cache the given number of steps, summed over its hypotheses.
func (m *Model) Queue(s *tensor.Scope, pairs []Pair, window, steps int) *Stepper {
	d, longest := m.newStepper(s, pairs, window*(steps+m.Forced())), 0
	for _, pair := range pairs {
		longest = max(longest, len(m.tagTokens(pair))+len(pair.Source)+1)
	}
	d.sources, d.memory = make([][]int32, len(pairs)), m.roomForKeys(s, window*longest)
	return d
}

// Refill keeps those hypotheses of the step before and begins count pairs from first on, numbered in that order.
func (d *Stepper) Refill(kept []int, first, count int) {
	d.keep(kept)
	d.scope.Within(func() {
		remembered := d.compact()
		sources := d.model.sources(d.pairs[first : first+count])
		for layer, fresh := range d.model.encode(d.scope, sources) {
			d.memory[layer].SetRows(remembered, fresh)
		}
		for _, rows := range sources.sentences {
			for i := range rows {
				rows[i] += int32(remembered)
			}
		}
		copy(d.sources[first:], sources.sentences)
		d.open(first, count)
	})
}

// compact moves the rows that the hypotheses still read to the front, and returns how many those of memory are.
func (d *Stepper) compact() (remembered int) {
	var pasts, sources []*[]int32
	for i, h := range d.hypotheses {
		pasts = append(pasts, &d.hypotheses[i].rows)
		if i == 0 || h.sentence != d.hypotheses[i-1].sentence {
			sources = append(sources, &d.sources[h.sentence])
		}
	}
	d.cached = keepOnly(d.cache, pasts)
	return keepOnly(d.memory, sources)
}

// keepOnly drops from the tables the rows that no list has, renumbers the lists, and returns how many rows are left.
func keepOnly(tables []tensor.Tensor, lists []*[]int32) int {
	var kept []int32
	for _, list := range lists {
		kept = append(kept, *list...)
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	for _, list := range lists {
		*list = slices.Clone(*list) // hypotheses may share one
		for i, row := range *list {
			place, _ := slices.BinarySearch(kept, row)
			(*list)[i] = int32(place)
		}
	}
	for _, table := range tables {
		table.KeepRows(kept)
	}
	return len(kept)
}
