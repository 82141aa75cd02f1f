package subword

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Sampler cuts text anew at random, so that a model meets a word in many spellings. SentencePiece's own draws from a
// generator that cannot be seeded again, so a run could not be resumed with it. Goroutines may share a Sampler.
type Sampler struct {
	vocabulary *Vocabulary
	// byText has every piece, and every beginning of one, so that a search for longer pieces knows when to stop.
	byText map[string]candidate
	// cut appends a word's pieces, or reports that it found none.
	cut func(ids []int32, word string, bounds []int, random *rand.Rand) ([]int32, bool)
}

// candidate is a piece, unless its id is Unknown.
type candidate struct {
	id     int32
	weight float64
}

func (v *Vocabulary) newSampler(weigh func(score float64) float64) *Sampler {
	s := &Sampler{vocabulary: v, byText: map[string]candidate{}}
	for id := range int32(v.Size()) {
		if !v.learnt(id) {
			continue
		}
		text := v.texts[id]
		for end := range text {
			if _, known := s.byText[text[:end]]; !known {
				s.byText[text[:end]] = candidate{}
			}
		}
		s.byText[text] = candidate{id, weigh(v.score(id))}
	}
	return s
}

// Unigram draws each way to cut a text in proportion to its probability to the power of alpha (Kudo, 2018).
// The vocabulary must be a unigram one.
func (v *Vocabulary) Unigram(alpha float64) *Sampler {
	s := v.newSampler(func(logProbability float64) float64 { return math.Exp(alpha * logProbability) })
	s.cut = s.drawPath
	return s
}

// BPEDropout passes over the given share of the merges (Provilkov et al., 2020). The vocabulary must be a BPE one.
func (v *Vocabulary) BPEDropout(rate float64) *Sampler {
	s := v.newSampler(func(priority float64) float64 { return priority })
	s.cut = func(ids []int32, word string, bounds []int, random *rand.Rand) ([]int32, bool) {
		return s.merge(ids, word, bounds, func() bool { return random.Float64() < rate })
	}
	return s
}

// Recut returns other pieces for the same text as those that Encode gave. Bytes stay as they are.
func (s *Sampler) Recut(pieces []int32, random *rand.Rand) []int32 {
	const usualWord = 32
	v, ids, bounds := s.vocabulary, make([]int32, 0, 2*len(pieces)), make([]int, 0, usualWord)
	for len(pieces) > 0 {
		count, word := 1, v.texts[pieces[0]]
		for ; count < len(pieces) && v.learnt(pieces[count-1]) && v.learnt(pieces[count]) && !v.StartsWord(pieces[count]); count++ {
			word += v.texts[pieces[count]]
		}
		bounds = bounds[:0]
		for start := range word {
			bounds = append(bounds, start)
		}
		found := false
		if v.learnt(pieces[0]) {
			ids, found = s.cut(ids, word, append(bounds, len(word)), random)
		}
		if !found {
			ids = append(ids, pieces[:count]...)
		}
		pieces = pieces[count:]
	}
	return ids
}

// drawPath sums the weight of all paths to each bound between characters, drawing the last piece as it goes, and then
// follows those draws back from the end. It finds none in a word so long that the weights round to 0.
func (s *Sampler) drawPath(ids []int32, word string, bounds []int, random *rand.Rand) ([]int32, bool) {
	type place struct {
		total float64
		piece int32
		from  int
	}
	places := make([]place, len(bounds))
	places[0].total = 1
	for from, start := range bounds {
		for to := from + 1; to < len(bounds); to++ {
			piece, known := s.byText[word[start:bounds[to]]]
			if !known {
				break
			}
			at, weight := &places[to], places[from].total*piece.weight
			if at.total += weight; weight > 0 && random.Float64()*at.total < weight {
				at.piece, at.from = piece.id, from
			}
		}
	}
	first := len(ids)
	for at := len(bounds) - 1; at > 0; at = places[at].from {
		if ids = append(ids, places[at].piece); places[at].piece == Unknown {
			return ids[:first], false
		}
	}
	slices.Reverse(ids[first:])
	return ids, true
}

// merge joins neighbours, those of the highest priority first. As in SentencePiece, two that are dropped stay apart
// until one of them has grown.
func (s *Sampler) merge(ids []int32, word string, bounds []int, drops func() bool) ([]int32, bool) {
	joined := make([]candidate, len(bounds)) // by the bound between the two
	look := func(bound int) {
		if bound > 0 && bound < len(bounds)-1 {
			joined[bound] = s.byText[word[bounds[bound-1]:bounds[bound+1]]]
		}
	}
	for bound := range bounds {
		look(bound)
	}
	for {
		best := 0
		for bound, piece := range joined {
			if piece.id != Unknown && (best == 0 || piece.weight > joined[best].weight) {
				best = bound
			}
		}
		if best == 0 {
			break
		}
		if joined[best] = (candidate{}); !drops() {
			bounds, joined = slices.Delete(bounds, best, best+1), slices.Delete(joined, best, best+1)
			look(best - 1)
			look(best)
		}
	}
	first := len(ids)
	for i, end := range bounds[1:] {
		ids = append(ids, s.byText[word[bounds[i]:end]].id)
	}
	if slices.Contains(ids[first:], Unknown) {
		return ids[:first], false
	}
	return ids, true
}
