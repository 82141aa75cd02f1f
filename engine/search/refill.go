package search

import "sync/atomic"

// Refiller is a Stepper that begins its sentences a few at a time, and none until it is told to.
type Refiller interface {
	// Refill keeps those hypotheses of the step before and begins count sentences from first on, numbered in that order.
	Refill(kept []int, first, count int)
}

// Queue hands sentences to Refillers, on any number of threads. New ones replace those that end, so that a few long
// outputs do not have all the weights read for themselves at each step.
type Queue struct {
	Window int // how many each has at once, at most
	taken  atomic.Int64
}

// take returns up to count of all the sentences.
func (q *Queue) take(count, all int) (first, end int) {
	end = int(q.taken.Add(int64(count)))
	return min(end-count, all), min(end, all)
}

// refill adds beams from the queue to the active ones, numbers their hypotheses anew, and reports whether more may wait.
func refill(model Refiller, active []*beam, all []beam, settings *Settings) ([]*beam, bool) {
	first, end := settings.Queue.take(settings.Queue.Window-len(active), len(all))
	if first == end {
		return active, false
	}
	var kept []int
	for _, b := range active {
		for _, n := range b.alive {
			kept, n.row = append(kept, n.row), len(kept)
		}
	}
	for i := first; i < end; i++ {
		all[i].alive, active = []*node{{piece: settings.Start, row: len(kept) + i - first}}, append(active, &all[i])
	}
	model.Refill(kept, first, end-first)
	return active, true
}
