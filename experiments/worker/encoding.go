package worker

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
)

// A chunk is the rows that one core encodes at a time. It is full at either bound.
const (
	chunkRows  = 512
	chunkBytes = 1 << 20
)

type chunk struct {
	rows             []corpus.Row
	bytes            int
	sources, targets [][]int32
	encoded          chan struct{}
}

// encoding turns the rows of a training source into pairs of pieces.
type encoding struct {
	system     *system
	source     corpus.Source
	direction  corpus.Direction
	reserved   recipe.Reserved
	references map[string]bool // targets that must not be learnt, by recipe.ReferenceKey
	progress   func(pairs int)
}

// write encodes on all cores, and keeps the order of the file.
func (e encoding) write(ctx context.Context, w io.Writer) error {
	isFiller, err := e.findFillers(ctx)
	if err != nil {
		return err
	}
	var album photo.Album
	if e.system.eye != nil {
		album, _ = e.source.Album() // the eye has accounted for the rows with no photo
	}
	pairs, inOrder := e.system.newPairWriter(w), make(chan *chunk, 2*runtime.GOMAXPROCS(0))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(inOrder)
		return e.eachChunk(&pairs.catalogue, isFiller, func(c *chunk) error {
			select {
			case inOrder <- c:
				group.Go(func() error { e.encode(c, album); return nil })
			case <-ctx.Done():
			}
			return ctx.Err()
		})
	})
	group.Go(func() error {
		for c := range inOrder {
			<-c.encoded
			if err := e.add(pairs, c); err != nil {
				return err
			}
			e.progress(len(pairs.Lengths) / 2)
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return pairs.finish()
}

// findFillers reads the source once more, if the recipe has a limit.
func (e encoding) findFillers(ctx context.Context) (isFiller func(corpus.Row) bool, err error) {
	var fillers corpus.Fillers
	limit := e.system.recipe.Train.SourcesPerTarget
	if limit > 0 {
		err = e.source.Each(e.direction, func(row corpus.Row) error { fillers.Add(row); return ctx.Err() }, nil)
	}
	isFiller, _ = fillers.Beyond(limit)
	return isFiller, err
}

func (e encoding) eachChunk(left *catalogue, isFiller func(corpus.Row) bool, visit func(*chunk) error) error {
	next := &chunk{encoded: make(chan struct{})}
	err := e.source.Each(e.direction, func(row corpus.Row) error {
		if e.reserved.Has(row) {
			left.Copies.add(fmt.Sprint("line ", row.Line))
			return nil
		}
		if len(e.references) > 0 && e.references[recipe.ReferenceKey(row.Target)] {
			left.References.add(fmt.Sprint("line ", row.Line))
			return nil
		}
		if isFiller(row) {
			left.Fillers.add(fmt.Sprint("line ", row.Line))
			return nil
		}
		next.rows, next.bytes = append(next.rows, row), next.bytes+len(row.Source)+len(row.Target)
		if len(next.rows) < chunkRows && next.bytes < chunkBytes {
			return nil
		}
		full := next
		next = &chunk{rows: make([]corpus.Row, 0, chunkRows), encoded: make(chan struct{})}
		return visit(full)
	}, func(problem corpus.Problem) {
		if problem.Skipped {
			left.Bad.add(problem.String())
		}
	})
	if err != nil {
		return err
	}
	return visit(next)
}

func (e encoding) encode(c *chunk, album photo.Album) {
	defer close(c.encoded)
	s := e.system
	c.sources, c.targets = make([][]int32, len(c.rows)), make([][]int32, len(c.rows))
	for i, row := range c.rows {
		c.sources[i], c.targets[i] = s.read(inputOf(row, row.Region(album))), s.encode(wanted(s.recipe.Model, row))
	}
}

func (e encoding) add(pairs *pairWriter, c *chunk) error {
	for i, source := range c.sources {
		if len(source) == 0 {
			continue
		}
		if !e.system.fits(source, c.targets[i]) {
			pairs.Long.add(fmt.Sprint("line ", c.rows[i].Line))
		} else if err := pairs.add(source, c.targets[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *system) fits(source, target []int32) bool {
	return max(len(source), len(target)) <= s.model.longest()
}

func (s *system) newPairWriter(w io.Writer) *pairWriter {
	limit := s.vocabulary.Size()
	if s.eye != nil {
		limit = max(limit, len(s.eye.sights))
	}
	return newPairWriter(w, limit)
}
