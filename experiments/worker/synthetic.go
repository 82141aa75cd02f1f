package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// syntheticChunk is how many rows are made between two writes. A resume takes up whole chunks, so that its batches, and
// therefore its rows, are those of a run that was never stopped.
const syntheticChunk = 1024

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// completeData makes what a run's sources lack, the detector's tags and synthetic rows, and keeps it in the run's folder.
func completeData(ctx context.Context, job *run.Job, device string) error {
	if err := keepDetectedTags(ctx, job, device); err != nil {
		return err
	}
	for _, source := range slices.Concat(job.Resolved.Sources, job.Resolved.VocabularySources) {
		if source.MadeInRun() && !exists(source.KeptPath()) {
			if err := keepSynthetic(ctx, job, source, device); err != nil {
				return err
			}
		}
	}
	if job.Before.Device != "" { // it has said this before
		return nil
	}
	return noteTagCoverage(job)
}

// A maker adds synthetic parts to rows in one direction. Either model may be nil.
type maker struct {
	direction               corpus.Direction
	translator, synthesiser *system
	names                   []string
}

func (m *maker) open(job *run.Job, path, device string) (*system, error) {
	if path == "" {
		return nil, nil
	}
	helper, err := run.Open(filepath.Join(job.Dir, path))
	if err != nil {
		return nil, fmt.Errorf("the run that makes this one's synthetic rows must stay where it was: %w", err)
	}
	if state := helper.Status().State; state.Active() || !helper.HasModel() {
		return nil, fmt.Errorf("%s, which makes this run's synthetic rows, is %s: let it finish, then resume", helper.Name, state)
	}
	m.names = append(m.names, helper.Name)
	return openBest(helper, device)
}

func (m *maker) close() {
	for _, s := range []*system{m.translator, m.synthesiser} {
		if s != nil {
			s.close()
		}
	}
}

func (m *maker) complete(rows []corpus.Row) error {
	inputs := make([]input, len(rows))
	if m.translator != nil {
		for i, row := range rows {
			inputs[i] = input{sentence: row.Target}
		}
		sources, err := m.translator.translateText(m.direction.Reverse(), inputs)
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i].Source = sources[i]
		}
	}
	if m.synthesiser == nil {
		return nil
	}
	for i, row := range rows {
		inputs[i] = input{sentence: row.Source, translation: row.Target}
	}
	tags, err := m.synthesiser.translateText(m.direction, inputs)
	for i := range tags {
		rows[i].Tags = corpus.SplitTags(tags[i])
	}
	return err
}

func keepSynthetic(ctx context.Context, job *run.Job, source corpus.Source, device string) (err error) {
	if err := recipe.VerifyData(job.Resolved); err != nil {
		return err
	}
	m := &maker{direction: source.Direction()}
	defer m.close()
	if m.translator, err = m.open(job, source.TranslatedBy, device); err != nil {
		return err
	}
	if m.synthesiser, err = m.open(job, source.TaggedBy, device); err != nil {
		return err
	} else if m.synthesiser != nil && !slices.Contains(m.synthesiser.recipe.Directions, m.direction) {
		m.direction = m.direction.Reverse()
	}
	set, err := source.Original().Load(m.direction)
	if err != nil {
		return err
	}
	partial := source.KeptPath() + ".partial"
	file, done, err := resumeTable(partial, source.KeptHeader(m.direction))
	if err != nil {
		return err
	}
	defer file.Close()
	defer job.Preparing("")
	for rows := range slices.Chunk(set.Rows[min(done, len(set.Rows)):], syntheticChunk) {
		job.Preparing(fmt.Sprintf("%d of the %d rows of %s are made", done, len(set.Rows), source))
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.complete(rows); err != nil {
			return err
		}
		var lines strings.Builder
		for _, row := range rows {
			lines.WriteString(source.KeptLine(row))
		}
		if _, err := file.WriteString(lines.String()); err != nil {
			return err
		}
		done += len(rows)
	}
	if err := file.Sync(); err != nil {
		return err
	}
	where, _ := filepath.Rel(job.Dir, source.KeptPath())
	return errors.Join(os.Rename(partial, source.KeptPath()),
		note(job, "%s: %s made %d rows, which are kept in %s", source, strings.Join(m.names, " and "), len(set.Rows), where))
}

// resumeTable opens a table to add to, cut back to its header and its whole chunks, and counts the rows that are left.
func resumeTable(path, header string) (file *os.File, rows int, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, 0, err
	}
	content, err := keep(path, func() ([]byte, error) { return []byte(header), nil })
	if err != nil {
		return nil, 0, err
	}
	rows = max(0, bytes.Count(content, []byte("\n"))-1) / syntheticChunk * syntheticChunk
	size := 0
	for range rows + 1 {
		size += bytes.IndexByte(content[size:], '\n') + 1
	}
	if err := os.Truncate(path, int64(size)); err != nil {
		return nil, 0, err
	}
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return file, rows, err
}
