// Package schedule starts, stops, resumes and follows runs and experiments, on this machine or through Slurm.
//
// Starting marks runs as queued, and then leaves them to a process that is detached from the terminal: this same
// program, as `anuvad queue DIR` for all of them or, under Slurm, as `anuvad job DIR` for each. That process starts the
// engines. Everything that it knows is in the run folders, so any part may be killed and started again.
package schedule

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// Train creates the plan's run or experiment in runsDir and starts it. An empty name takes a free one after the
// recipe. Options that cannot work are refused before anything is written.
func Train(ctx context.Context, runsDir, name string, plan recipe.Plan, options Options) (run.Group, error) {
	if err := options.Check(ctx); err != nil {
		return run.Group{}, err
	}
	group, err := run.Create(runsDir, name, plan)
	if err != nil {
		return group, err
	}
	if _, err := start(ctx, group, options); err != nil {
		return group, fmt.Errorf("%s was created but not started; resume it once this is mended: %w", group.Name, err)
	}
	return Refresh(group), nil
}

// Resumed is what Resume did.
type Resumed struct {
	Started int                            `json:"started"`           // 0: every run is finished, running or queued
	Changes map[string][]recipe.Difference `json:"changes,omitempty"` // by run name
}

// Resume applies key=value settings, if any, and starts the group's runs that are not finished, running or queued.
// LastOptions gives the options with which to go on as before.
func Resume(ctx context.Context, group run.Group, sets []string, options Options) (Resumed, error) {
	var resumed Resumed
	if err := noticeLostJobs(ctx, group); err != nil {
		return resumed, err
	}
	if group = Refresh(group); len(sets) == 0 && len(missing(group)) == 0 {
		return resumed, nil
	}
	err := options.Check(ctx)
	if err != nil {
		return resumed, err
	}
	if resumed.Changes, err = group.Apply(sets); err != nil {
		return resumed, err
	}
	resumed.Started, err = start(ctx, Refresh(group), options)
	return resumed, err
}

func start(ctx context.Context, group run.Group, options Options) (int, error) {
	runs := missing(group)
	if len(runs) == 0 {
		return 0, nil
	}
	if !group.Experiment {
		parent, ok, err := runs[0].Parent()
		if err != nil {
			return 0, err
		}
		if ok && parent.Status().State != run.Finished {
			return 0, fmt.Errorf("%s continues %s, which must finish first", group.Name, parent.Name)
		}
	}
	if err := options.save(group.Dir); err != nil {
		return 0, err
	}
	if options.Slurm {
		return submit(ctx, group, options)
	}
	return enqueue(group, runs, options.Device)
}

func missing(group run.Group) []run.Entry {
	return slices.DeleteFunc(slices.Clone(group.Runs), func(e run.Entry) bool { return !e.NeedsStart() })
}

// Stop asks the group's running jobs to checkpoint and stop, from any host, and withdraws its queued runs. It returns
// how many there were, and does not wait: Follow does.
func Stop(ctx context.Context, group run.Group) (int, error) {
	active := slices.DeleteFunc(Refresh(group).Runs, func(e run.Entry) bool { return !e.Status.State.Active() })
	// Later phases first, so that none is told that its parent gave up.
	slices.Reverse(active)
	var errs []error
	for _, entry := range active {
		errs = append(errs, entry.RequestStop())
	}
	errs = append(errs, cancelPending(ctx, active))
	for _, entry := range active {
		errs = append(errs, withdraw(entry.Run, "stopped while queued"))
	}
	return len(active), errors.Join(errs...)
}

// withdraw marks a queued run as stopped, and leaves alone one that has started meanwhile.
func withdraw(r run.Run, reason string) error {
	if r.Status().State != run.Queued {
		return nil
	}
	return unlessBusy(r.Mark(run.Stopped, reason))
}

func unlessBusy(err error) error {
	if errors.Is(err, run.ErrBusy) {
		return nil
	}
	return err
}

// Refresh returns the group with every status read again.
func Refresh(group run.Group) run.Group {
	group.Runs = slices.Clone(group.Runs)
	for i, entry := range group.Runs {
		group.Runs[i].Status = entry.Run.Status()
	}
	return group
}

func orphaned(awaited string) string {
	return "the run that it waits for, " + filepath.Base(awaited) + ", did not finish"
}
