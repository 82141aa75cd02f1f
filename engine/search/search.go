// Package search is beam search. Greedy search is a beam of one.
package search

import (
	"cmp"
	"math"
	"slices"

	"anuvad/engine/tensor"
)

// Stepper is a model that predicts one piece after another.
type Stepper interface {
	// Step continues hypothesis parents[i] of the step before (at first, that sentence) with pieces[i].
	// It returns a state for each, and the layer that turns states into logits.
	Step(parents []int, pieces []int32) (tensor.Tensor, tensor.Affine)
}

// Settings hold for every sentence alike, so that an output never depends on its batch.
type Settings struct {
	Beam, MaxPieces int
	LengthPenalty   float64 // hypotheses rank by log-probability over length to this power
	Forced          int     // pieces that the model puts first by itself, which count in that length
	StopsEarly      bool    // a sentence is done once Beam hypotheses have ended, though a living one might overtake them
	BestOnly        bool    // only the pieces of the best hypothesis are wanted, which may save work
	Queue           *Queue  // if set, the model is a Refiller, and searches only the sentences that it takes from there
	Start, End      int32
	Banned          []bool // per piece
	BannedFirst     []bool // the same for the first piece after the prefix
}

// Hypothesis is one output.
type Hypothesis struct {
	Pieces           []int32 // without the end
	LogProbabilities []float32
	LogProbability   float64 // of the whole, with the end
	Ended            bool    // false where it reached MaxPieces
}

// node is the last piece of a hypothesis.
type node struct {
	before         *node
	piece          int32
	logProbability float32
	total          float64
	length         int
	row            int // of the step that made it
}

type beam struct {
	prefix      []int32
	alive, done []*node
}

// Run returns up to Beam hypotheses for each sentence, best first. Sentence i's start with prefixes[i].
func Run(s *tensor.Scope, model Stepper, prefixes [][]int32, settings Settings) [][]Hypothesis {
	beams := make([]beam, len(prefixes))
	for i := range beams {
		beams[i].prefix = prefixes[i]
		if settings.Queue == nil {
			beams[i].alive = []*node{{piece: settings.Start, row: i}}
		}
	}
	width := 1
	if settings.Beam > 1 {
		width = min(settings.Beam+1, len(settings.Banned)) // one of them may be the end
	}
	if onGPU, can := model.(GPUStepper); can && s.KeepsBeams() {
		runAhead(onGPU, beams, width, &settings)
	} else {
		runInTurn(s, model, beams, width, &settings)
	}
	results := make([][]Hypothesis, len(beams))
	for i, b := range beams {
		for _, n := range b.alive {
			n.length++ // it ranks as if it ended here
		}
		for _, n := range settings.best(append(b.done, b.alive...)) {
			results[i] = append(results[i], n.hypothesis(settings.End))
		}
	}
	return results
}

// runInTurn chooses the living hypotheses after each step, and gives the model only those.
func runInTurn(s *tensor.Scope, model Stepper, beams []beam, width int, settings *Settings) {
	var active []*beam
	for i := range beams {
		active = append(active, &beams[i])
	}
	for waiting := settings.Queue != nil; ; {
		active = slices.DeleteFunc(active, func(b *beam) bool { return len(b.alive) == 0 || b.alive[0].length == settings.MaxPieces })
		if waiting && len(active) <= settings.Queue.Window/2 {
			active, waiting = refill(model.(Refiller), active, beams, settings)
		}
		if len(active) == 0 {
			return
		}
		s.Within(func() { step(model, active, width, settings) })
	}
}

func step(model Stepper, active []*beam, width int, settings *Settings) {
	var parents []int
	var pieces []int32
	var banned [][]bool
	for _, b := range active {
		for _, n := range b.alive {
			parents, pieces = append(parents, n.row), append(pieces, n.piece)
			banned = append(banned, settings.bannedAt(n.length, b.prefix))
		}
	}
	states, output := model.Step(parents, pieces)
	ids, logProbabilities := states.Likeliest(output, banned, width, width > 1 || !settings.BestOnly)
	row := 0
	for _, b := range active {
		row += b.advance(row, width, ids, logProbabilities, settings)
	}
}

func (s *Settings) bannedAt(step int, prefix []int32) []bool {
	switch {
	case step > len(prefix):
		return s.Banned
	case step == len(prefix):
		return s.BannedFirst
	}
	others := slices.Repeat([]bool{true}, len(s.Banned))
	others[prefix[step]] = false
	return others
}

func (s *Settings) score(n *node) float64 {
	return n.total / math.Pow(float64(s.Forced+n.length), s.LengthPenalty)
}

func (s *Settings) best(nodes []*node) []*node {
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(s.score(b), s.score(a)) })
	return nodes[:min(len(nodes), s.Beam)]
}

// advance extends the living hypotheses, whose candidates start at firstRow, and returns how many there were.
func (b *beam) advance(firstRow, width int, ids []int32, logProbabilities []float32, settings *Settings) int {
	count := len(b.alive)
	candidates := make([]node, 0, count*width)
	for i, before := range b.alive {
		row := firstRow + i
		for j := row * width; j < (row+1)*width && !math.IsInf(float64(logProbabilities[j]), -1); j++ {
			total := before.total + float64(logProbabilities[j])
			candidates = append(candidates, node{before, ids[j], logProbabilities[j], total, before.length + 1, row})
		}
	}
	slices.SortStableFunc(candidates, func(a, b node) int { return cmp.Compare(b.total, a.total) })
	b.alive = nil
	for rank, candidate := range candidates {
		if len(b.alive) == settings.Beam {
			break
		}
		if candidate.piece != settings.End {
			b.alive = append(b.alive, &candidate)
		} else if rank < settings.Beam {
			b.done = settings.best(append(b.done, &candidate))
		}
	}
	if settings.BestOnly && settings.LengthPenalty == 0 && len(b.done) > 0 && len(b.alive) > 0 && b.alive[0].total <= b.done[0].total {
		b.alive = nil // totals only fall
	}
	if len(b.done) == settings.Beam && len(b.alive) > 0 &&
		(settings.StopsEarly || settings.score(b.alive[0]) <= settings.score(b.done[len(b.done)-1])) {
		b.alive = nil
	}
	return count
}

func (n *node) hypothesis(end int32) Hypothesis {
	h := Hypothesis{LogProbability: n.total, Ended: n.piece == end}
	h.Pieces, h.LogProbabilities = make([]int32, n.length-1), make([]float32, n.length-1)
	if h.Ended {
		n = n.before
	}
	for i := len(h.Pieces) - 1; i >= 0; i, n = i-1, n.before {
		h.Pieces[i], h.LogProbabilities[i] = n.piece, n.logProbability
	}
	return h
}
