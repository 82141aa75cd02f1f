package worker

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"
)

// sample is an even draw from a stream of sentences, or all of them in order if they are within its bounds.
type sample struct {
	sentences      []string
	seen           int
	most           int // sentences
	characterSpace int // what is left of that bound
	random         *rand.Rand
}

func newSample(sentences, characters int) *sample {
	// Not the run's seed: cells with different seeds share the result.
	return &sample{most: sentences, characterSpace: characters, random: rand.New(rand.NewPCG(0, 0))}
}

// offer is reservoir sampling, with a reservoir that shrinks whenever its text is too long.
func (s *sample) offer(sentence string) {
	place := len(s.sentences)
	if s.seen++; place < s.most {
		s.sentences = append(s.sentences, "")
	} else if place = s.random.IntN(s.seen); place >= s.most {
		return
	}
	s.replace(place, strings.Clone(sentence)) // a table's cell would hold on to its whole line
	for s.characterSpace < 0 {
		s.most = len(s.sentences) - 1
		dropped := s.random.IntN(len(s.sentences))
		s.replace(dropped, "")
		s.sentences[dropped] = s.sentences[s.most]
		s.sentences = slices.Delete(s.sentences, s.most, s.most+1)
	}
}

func (s *sample) replace(place int, sentence string) {
	s.characterSpace += utf8.RuneCountInString(s.sentences[place]) - utf8.RuneCountInString(sentence)
	s.sentences[place] = sentence
}
