package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"anuvad/engine/tensor"
	"anuvad/engine/train"
	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/models/transformer"
)

// examples is encoded pairs as a training task, numbered through all their parts.
type examples struct {
	system *system
	parts  []examplePart
	count  int
}

type examplePart struct {
	*encodedPairs
	direction corpus.Direction
	first     int // its first pair's number
}

// add takes over a file of encoded pairs.
func (e *examples) add(d corpus.Direction, file preparedFile) (*encodedPairs, error) {
	pairs, err := openPairs(file)
	if err != nil {
		return nil, err
	}
	e.parts = append(e.parts, examplePart{pairs, d, e.count})
	e.count += pairs.count()
	return pairs, nil
}

func (e *examples) close() {
	for _, part := range e.parts {
		_ = part.file.Close() // it was only read
	}
}

func (e *examples) find(number int) (part examplePart, place int) {
	next, _ := slices.BinarySearchFunc(e.parts, number+1, func(p examplePart, first int) int { return cmp.Compare(p.first, first) })
	return e.parts[next-1], number - e.parts[next-1].first
}

func (e *examples) Size(number int) (pieces, predicted int) {
	part, place := e.find(number)
	return e.system.size(part.lengths(place))
}

// size is that of an example whose sides have so many pieces.
func (s *system) size(source, target int) (pieces, predicted int) {
	added := 1 + s.model.forced()
	return source + target + 2*added, target + added
}

func (e *examples) pair(number int) (transformer.Pair, error) {
	part, place := e.find(number)
	source, target, err := part.read(place)
	if err != nil {
		err = fmt.Errorf("the encoded training pairs could not be read, and a resume makes them again: %w", err)
	}
	return e.system.pair(part.direction, source, target), err
}

func (e *examples) Loss(s *tensor.Scope, chosen []int) tensor.Later {
	pairs := make([]transformer.Pair, len(chosen))
	for i, number := range chosen {
		var err error
		if pairs[i], err = e.pair(number); err != nil {
			return func() (float64, error) { return 0, err }
		}
	}
	return e.system.model.loss(s, pairs)
}

// gather adds every training source in every direction that it serves, and returns notes on the rows left out.
func (e *examples) gather(ctx context.Context, job *run.Job) (shares []train.Share, notes []string, err error) {
	s := e.system
	reserved, err := s.recipe.Reserved()
	if err != nil {
		return nil, nil, err
	}
	vocabulary, err := fileSum(job.VocabularyPath())
	if err != nil {
		return nil, nil, err
	}
	var corpora []train.Corpus
	for _, d := range s.recipe.Directions {
		for _, source := range s.recipe.Split(corpus.Train, d) {
			name := fmt.Sprintf("%s train %s", source.Corpus, d)
			var references map[string]bool
			if slices.Contains(strings.Fields(source.Synthetic), d.From) {
				if references, err = s.recipe.HeldOutReferences(d.To); err != nil {
					return nil, nil, err
				}
			}
			work := encoding{s, source, d, reserved, references, func(pairs int) { job.Preparing(fmt.Sprintf("%d pairs of %s are encoded", pairs, name)) }}
			p := preparation{what: name, sources: []corpus.Source{source}, write: func(w io.Writer) error { return work.write(ctx, w) }}
			if s.eye == nil { // a captioner's sources are places in this process's eye
				p.settings = []any{"pairs", vocabulary, s.recipe.Model.IsMBART(), d.String(), s.recipe.Model.ObjectTags, s.recipe.Model.SourceCase,
					s.model.longest(), s.recipe.Train.SourcesPerTarget, reserved, references}
			}
			file, err := p.result(ctx, job)
			if err != nil {
				return nil, nil, err
			}
			pairs, err := e.add(d, file)
			if err != nil {
				return nil, nil, err
			}
			notes = append(notes, pairs.notes(name, s.model.longest())...)
			corpora = append(corpora, train.Corpus{Examples: pairs.count(), Weight: cmp.Or(source.Weight, 1), Group: d.String()})
		}
	}
	if e.count == 0 && !s.recipe.IsEnsemble() {
		return nil, notes, errors.New("no training pair is usable: see `anuvad data check`, and model.positions")
	}
	return train.Mix(corpora, s.recipe.Train.Temperature), notes, nil
}

func (c catalogue) notes(name string, longest int) (notes []string) {
	if c.Bad.Count > 0 {
		notes = append(notes, fmt.Sprintf("%s: %d bad rows left out, which `anuvad data check` lists. The first is %s", name, c.Bad.Count, c.Bad.First))
	}
	if c.Copies.Count > 0 {
		notes = append(notes, fmt.Sprintf("%s: %d pairs left out, since each is held out in some language or corpus. The first is at %s",
			name, c.Copies.Count, c.Copies.First))
	}
	if c.References.Count > 0 {
		notes = append(notes, fmt.Sprintf("%s: %d rows left out, since each is a reference of a held-out split. The first is at %s",
			name, c.References.Count, c.References.First))
	}
	if c.Fillers.Count > 0 {
		notes = append(notes, fmt.Sprintf("%s: %d pairs left out, since each one's target has more sources than train.sources_per_target. The first is at %s",
			name, c.Fillers.Count, c.Fillers.First))
	}
	if c.Long.Count > 0 {
		notes = append(notes, fmt.Sprintf("%s: %d pairs of over %d pieces left out, the first at %s. Raise model.positions to keep them",
			name, c.Long.Count, longest, c.Long.First))
	}
	return notes
}
