package recipe

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"anuvad/experiments/corpus"
)

// library remembers what has been read about sources, since a hundred runs may name the same large file.
type library struct{ known sync.Map }

// identity is equal for equal values.
func identity(values ...any) string {
	text, _ := json.Marshal(values) // plain data, with its numbers checked
	return string(text)
}

func remember[T any](l *library, key string, read func() (T, error)) (T, error) {
	once, _ := l.known.LoadOrStore(key, sync.OnceValues(read))
	return once.(func() (T, error))()
}

func (l *library) rows(source corpus.Source) (int, error) {
	source = source.Original()
	return remember(l, identity("rows", source), func() (rows int, err error) {
		err = source.Each(source.Direction(), func(corpus.Row) error { rows++; return nil }, func(corpus.Problem) {})
		return rows, err
	})
}

// visitSources visits all the sources of the runs, on every core.
func visitSources(runs []Resolved, visit func(*corpus.Source) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, run := range runs {
		group.Go(func() error {
			for _, sources := range [][]corpus.Source{run.Sources, run.VocabularySources} {
				for i := range sources {
					if err := visit(&sources[i]); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// seal records each source's checksum.
func (l *library) seal(runs []Resolved) error {
	return visitSources(runs, func(source *corpus.Source) (err error) {
		if source.Checksum, err = remember(l, identity("sum", source), source.Sum); err != nil {
			return err
		}
		source.TagChecksum, err = remember(l, identity("tag sum", source.TagFiles), source.TagSum)
		return err
	})
}

// VerifyData refuses, by name, a file that has changed since the runs were created.
func VerifyData(runs ...Resolved) error {
	var files library
	return visitSources(runs, func(source *corpus.Source) error {
		_, err := remember(&files, identity(source), func() (struct{}, error) { return struct{}{}, cmp.Or(source.Verify(), source.VerifyTags()) })
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w: if the data has moved, resume with --set data.path=DIR", err)
		}
		return err
	})
}
