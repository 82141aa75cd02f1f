package worker

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"anuvad/engine/tensor"
	"anuvad/engine/train"
	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
	"anuvad/models/transformer"
)

// examples is encoded pairs as a training task. Their pieces lie in one slice, as millions of small ones would
// cost more than the text.
type examples struct {
	system     *system
	pieces     []int32
	index      []example
	characters int // of the targets, each with its end
}

type example struct {
	start          int
	source, target uint16 // lengths
	from, to       uint16
}

// add encodes a row, and reports false if it is too long for the model.
func (e *examples) add(d corpus.Direction, source []int32, target string) bool {
	pair := e.system.pair(d, source, e.system.encode(target))
	if max(len(pair.Source), len(pair.Target)) > e.system.model.longest() {
		return false
	}
	e.index = append(e.index, example{len(e.pieces), uint16(len(pair.Source)), uint16(len(pair.Target)), uint16(pair.From), uint16(pair.To)})
	e.pieces = append(append(e.pieces, pair.Source...), pair.Target...)
	e.characters += utf8.RuneCountInString(target) + 1
	return true
}

func (e *examples) Size(i int) (pieces, predicted int) {
	added := 1 + e.system.model.forced()
	return int(e.index[i].source) + int(e.index[i].target) + 2*added, int(e.index[i].target) + added
}

func (e *examples) pair(i int) transformer.Pair {
	x := e.index[i]
	pieces := e.pieces[x.start:]
	return transformer.Pair{Source: pieces[:x.source], Target: pieces[x.source:][:x.target], From: int32(x.from), To: int32(x.to)}
}

func (e *examples) Loss(s *tensor.Scope, chosen []int) tensor.Later {
	pairs := make([]transformer.Pair, len(chosen))
	for i, number := range chosen {
		pairs[i] = e.pair(number)
	}
	return e.system.model.loss(s, pairs)
}

// omissions counts the rows of a source that training leaves out, and remembers why the first was.
type omissions struct {
	count int
	first string
}

func (o *omissions) add(reason string) {
	if o.count++; o.count == 1 {
		o.first = reason
	}
}

// trainingExamples encodes every training source in every direction that it serves, with a note on rows left out.
func (s *system) trainingExamples() (all *examples, shares []train.Share, notes []string, err error) {
	all = &examples{system: s}
	held, err := s.recipe.HeldOutSentences()
	if err != nil {
		return nil, nil, nil, err
	}
	var corpora []train.Corpus
	for _, d := range s.recipe.Directions {
		for _, source := range s.recipe.Split(corpus.Train, d) {
			var bad, long, copies omissions
			before := len(all.index)
			var album photo.Album
			if s.eye != nil {
				album, _ = source.Album() // the eye has accounted for the rows with no photo
			}
			err := source.Each(d, func(row corpus.Row) error {
				if held[strings.TrimSpace(row.Source)] || held[strings.TrimSpace(row.Target)] {
					copies.add(fmt.Sprint("line ", row.Line))
				} else if read := s.read(inputOf(row, row.Region(album))); len(read) > 0 && !all.add(d, read, wanted(s.recipe.Model, row)) {
					long.add(fmt.Sprint("line ", row.Line))
				}
				return nil
			}, func(problem corpus.Problem) {
				if problem.Skipped {
					bad.add(problem.String())
				}
			})
			if err != nil {
				return nil, nil, nil, err
			}
			if bad.count > 0 {
				notes = append(notes, fmt.Sprintf("%s train %s: %d bad rows left out, which `anuvad data check` lists. The first is %s",
					source.Corpus, d, bad.count, bad.first))
			}
			if copies.count > 0 {
				notes = append(notes, fmt.Sprintf("%s train %s: %d pairs left out, since a sentence of each is held out from other data. The first is at %s",
					source.Corpus, d, copies.count, copies.first))
			}
			if long.count > 0 {
				notes = append(notes, fmt.Sprintf("%s train %s: %d pairs of over %d pieces left out, the first at %s. Raise model.positions to keep them",
					source.Corpus, d, long.count, s.model.longest(), long.first))
			}
			corpora = append(corpora, train.Corpus{Examples: len(all.index) - before, Weight: cmp.Or(source.Weight, 1), Group: d.String()})
		}
	}
	if len(all.index) == 0 {
		return nil, nil, notes, errors.New("no training pair is usable: see `anuvad data check`, and model.positions")
	}
	return all, train.Mix(corpora, s.recipe.Train.Temperature), notes, nil
}
