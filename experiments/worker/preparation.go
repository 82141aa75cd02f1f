package worker

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
)

// leastCachedBytes is the size of text from which the work of preparing it is worth keeping.
const leastCachedBytes = 1 << 20

// preparation is work on a run's sources, whose result is the same bytes wherever it is kept.
type preparation struct {
	what     string // as in "waiting for another run to prepare the vocabulary"
	sources  []corpus.Source
	settings any // all else that decides the result, or nil if it serves this process alone
	write    func(io.Writer) error
}

// result comes from memory for small sources, else from the user's cache or, if that fails, from a nameless file in
// the run's folder. The caller must close it.
func (p preparation) result(ctx context.Context, job *run.Job) (preparedFile, error) {
	defer job.Preparing("")
	if p.settings == nil || sizeOf(p.sources) < leastCachedBytes {
		var content bytes.Buffer
		err := p.write(&content)
		return inMemory(content.Bytes()), err
	}
	file, err := p.cached(ctx, job)
	if err == nil || ctx.Err() != nil {
		return file, err
	}
	file, own := p.inNamelessFile(job.Dir)
	if own != nil { // the fault was not the cache's
		return file, own
	}
	if err := note(job, "%s could not be cached, so the next run prepares it again: %v", p.what, err); err != nil {
		return preparedFile{}, errors.Join(err, file.Close())
	}
	return file, nil
}

func inMemory(content []byte) preparedFile {
	return preparedFile{io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), io.NopCloser(nil)}
}

func (p preparation) cached(ctx context.Context, job *run.Job) (preparedFile, error) {
	key := []any{p.settings}
	for _, source := range p.sources {
		rows, err := rowsKey(source)
		if err != nil {
			return preparedFile{}, err
		}
		key = append(key, rows)
	}
	cache := preparedCache{waiting: func() { job.Preparing("waiting for another run to prepare " + p.what) }}
	return cache.open(ctx, key, func(w io.Writer) error {
		err := p.write(w)
		for _, source := range p.sources { // text that was edited meanwhile must not be filed under its old checksum
			if err == nil {
				err = errors.Join(source.Verify(), source.VerifyTags())
			}
		}
		return err
	})
}

func (p preparation) inNamelessFile(dir string) (preparedFile, error) {
	file, err := os.CreateTemp(dir, ".prepared")
	if err != nil {
		return preparedFile{}, err
	}
	if err = os.Remove(file.Name()); err == nil {
		err = p.write(file)
	}
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, seekErr); err != nil {
		return preparedFile{}, errors.Join(err, file.Close())
	}
	return preparedFile{io.NewSectionReader(file, 0, size), file}, nil
}

func sizeOf(sources []corpus.Source) (size int64) {
	for _, source := range sources {
		for _, path := range source.Files {
			if info, err := os.Stat(path); err == nil { // reading it reports a fault
				size += info.Size()
			}
		}
	}
	return size
}

// rowsKey is all that decides a source's rows, and its paths, which the notes on bad rows name.
func rowsKey(source corpus.Source) ([]any, error) {
	var unsealed []string // files that the recipe has no checksum of
	if source.Checksum == "" {
		unsealed = slices.Clone(source.Files)
	}
	if source.Detector != "" || source.TagChecksum == "" {
		unsealed = append(unsealed, source.TagPaths()...)
	}
	source.Weight, source.Images = 0, nil
	key := []any{source}
	if source.MadeInRun() {
		key, unsealed = append(key, source.KeptPath()), append(unsealed, source.KeptPath())
	}
	sum, err := corpus.Source{Files: unsealed}.Sum()
	return append(key, sum), err
}
