package schedule

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"anuvad/experiments/run"
)

// RunJob trains the run in dir as a Slurm job. Unless the run finishes it returns an error, so that Slurm drops the
// jobs of its later phases, and it marks those as stopped, since they will never speak for themselves.
func RunJob(ctx context.Context, dir, device string) error {
	r, err := run.Open(dir)
	if err != nil {
		return err
	}
	lock, err := run.LockQueue(dir)
	for errors.Is(err, run.ErrBusy) && ctx.Err() == nil {
		lock, err = run.LockQueue(dir)
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := supervise(ctx, r, lease{device: device}); err != nil {
		return err
	}
	status := r.Status()
	if status.State == run.Finished {
		return nil
	}
	err = fmt.Errorf("%s %s: %s", r.Name, status.State, status.Reason)
	if experiment, notFound := run.Find("", filepath.Dir(dir)); notFound == nil && !status.State.Active() {
		unfinished := map[string]bool{r.Dir: true}
		for _, entry := range inSlurm(experiment.Runs) {
			for _, parent := range entry.Awaited() {
				if unfinished[parent] {
					unfinished[entry.Dir] = true
					err = errors.Join(err, withdraw(entry.Run, orphaned(parent)))
				}
			}
		}
	}
	return err
}
