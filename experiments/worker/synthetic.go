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

// A maker adds synthetic parts to rows in one direction. Any of its models may be nil.
type maker struct {
	direction                        corpus.Direction
	translator, synthesiser, teacher *system
	names                            []string
	cut                              overlong
}

// openHelper finds a trained run from the job's folder. Its role is for errors.
func openHelper(job *run.Job, path, role string) (run.Run, error) {
	helper, err := run.Open(filepath.Join(job.Dir, path))
	if err != nil {
		return helper, fmt.Errorf("a run that %s must stay where it was: %w", role, err)
	}
	if err := helper.CheckTrained(); err != nil {
		return helper, fmt.Errorf("%w and then resume, as it %s", err, role)
	}
	return helper, nil
}

func (m *maker) open(job *run.Job, path, device string) (*system, error) {
	if path == "" {
		return nil, nil
	}
	helper, err := openHelper(job, path, "makes this one's synthetic rows")
	if err != nil {
		return nil, err
	}
	m.names = append(m.names, helper.Name)
	return openBest(helper, device)
}

func (m *maker) close() {
	for _, s := range []*system{m.translator, m.synthesiser, m.teacher} {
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
		sources, err := m.cut.translate(m.translator, m.direction.Reverse(), inputs)
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i].Source = sources[i]
		}
	}
	for i, row := range rows {
		inputs[i] = input{sentence: row.Source, translation: row.Target}
	}
	if m.teacher != nil {
		targets, err := m.cut.translate(m.teacher, m.direction, inputs)
		for i, target := range targets {
			rows[i].Target = target
		}
		return err
	}
	if m.synthesiser == nil {
		return nil
	}
	tags, err := m.cut.translate(m.synthesiser, m.direction, inputs)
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
	if m.teacher, err = m.open(job, source.TaughtBy, device); err != nil {
		return err
	} else if m.teacher != nil && !source.Serves(m.direction) {
		m.direction = m.direction.Reverse()
	}
	set, err := source.Original().Load(m.direction)
	if err != nil {
		return err
	}
	if m.teacher != nil { // its rows keep neither their photo nor both sentences, so they could not be told later
		reserved, err := job.Resolved.Reserved()
		if err != nil {
			return err
		}
		set.Rows = slices.DeleteFunc(set.Rows, reserved.Has)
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
	return errors.Join(os.Rename(partial, source.KeptPath()), m.cut.note(job, source.String()),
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
