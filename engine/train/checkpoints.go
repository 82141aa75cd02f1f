package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"anuvad/engine/checkpoint"
	"anuvad/engine/tensor"
)

func (l *Loop) state() checkpoint.Sections {
	sections := checkpoint.Sections{"": l.Parameters, "adam.mean.": l.adam.Mean, "adam.variance.": l.adam.Variance}
	if l.average != nil {
		sections["average."] = l.average
	}
	return sections
}

// previousPath is the latest checkpoint but one, which is kept until training ends.
func (l *Loop) previousPath() string {
	return filepath.Join(filepath.Dir(l.LatestPath), "previous"+filepath.Ext(l.LatestPath))
}

// save needs room for two checkpoints and never for three, since the previous one is a link to the one being replaced.
func (l *Loop) save() error {
	progress, err := json.Marshal(l.Progress)
	if err != nil {
		return err
	}
	l.dropPrevious()
	_ = os.Link(l.LatestPath, l.previousPath()) // there is none at first, nor on a file system without links
	return checkpoint.Save(l.LatestPath, l.Parameters, l.state(), string(progress))
}

func (l *Loop) dropPrevious() { _ = os.Remove(l.previousPath()) }

func (l *Loop) saveBest() error { return checkpoint.SaveWeights(l.BestPath, l.Parameters) }

// restore takes up from the newest checkpoint that is whole, if there is any.
func (l *Loop) restore() error {
	checkpoint.RemoveUnfinished(l.BestPath)
	checkpoint.RemoveUnfinished(l.LatestPath)
	if errors.Is(checkpoint.Check(l.LatestPath), checkpoint.ErrDamaged) && checkpoint.Check(l.previousPath()) == nil {
		if err := os.Rename(l.previousPath(), l.LatestPath); err != nil {
			return err
		}
		l.Repairs = append(l.Repairs, l.LatestPath+" was damaged, so training goes on from the checkpoint before it")
	}
	progress, err := checkpoint.Load(l.LatestPath, l.Parameters, l.state())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(progress), &l.Progress)
	}
	if err != nil {
		return adviseDeleting(err, "train from the start")
	}
	return l.restoreBest()
}

// restoreBest finds a lost best checkpoint now, and not when training has ended. Only the user may give up on one.
func (l *Loop) restoreBest() error {
	switch err := checkpoint.Check(l.BestPath); {
	case err == nil || l.BestStep == 0:
		return nil
	case l.BestStep == l.Step:
		l.Repairs = append(l.Repairs, l.BestPath+" was lost or damaged, and is written again from the latest checkpoint")
		return l.withAverage(l.saveBest)
	case errors.Is(err, fs.ErrNotExist):
		l.Repairs = append(l.Repairs, fmt.Sprintf("%s, of step %d, is gone, so the best is chosen from step %d on", l.BestPath, l.BestStep, l.Step))
		l.BestStep, l.bestLost = 0, true
		return nil
	default:
		return adviseDeleting(err, fmt.Sprintf("choose the best from step %d on", l.Step))
	}
}

// adviseDeleting adds what to do about a bad checkpoint, unless the fault is the system's and the file may be whole.
func adviseDeleting(err error, outcome string) error {
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable || tensor.OutOfMemory(err) {
		return err
	}
	return fmt.Errorf("%w; restore that file, or delete it to %s", err, outcome)
}
