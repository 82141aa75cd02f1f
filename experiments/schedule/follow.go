package schedule

import (
	"context"
	"slices"
	"time"

	"anuvad/experiments/run"
)

const (
	followPoll = 100 * time.Millisecond
	// slurmPoll spares the cluster's controller.
	slurmPoll = 30 * time.Second
)

// Follow calls report with the group's fresh statuses, a few times a second, until no run is running or queued, and
// returns the last ones. It only watches: when ctx ends, the runs go on. report may be nil.
func Follow(ctx context.Context, group run.Group, report func(run.Group)) (run.Group, error) {
	pause := min(time.Second, followPoll*time.Duration(1+len(group.Runs)/10))
	askedSlurm, sawDead := time.Now(), false
	for {
		group = Refresh(group)
		// A job that has just died is about to be given its reason by its queue.
		dead := slices.ContainsFunc(group.Runs, func(e run.Entry) bool { return e.Status.State == run.Dead })
		if report != nil && (!dead || sawDead) {
			report(group)
		}
		if !Outcome(group).Active() && (!dead || sawDead) {
			return group, nil
		}
		sawDead = dead
		if time.Since(askedSlurm) > slurmPoll {
			_ = noticeLostJobs(ctx, group) // a host without Slurm can still watch
			askedSlurm = time.Now()
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return group, ctx.Err()
		}
	}
}

// Outcome sums up a group in one state: Running or Queued while any run is, then Failed if any failed or died, then
// Stopped if any is unfinished, and else Finished.
func Outcome(group run.Group) run.State {
	count := Count(group)
	switch {
	case count[run.Running] > 0:
		return run.Running
	case count[run.Queued] > 0:
		return run.Queued
	case count[run.Failed]+count[run.Dead] > 0:
		return run.Failed
	case count[run.Finished] < len(group.Runs):
		return run.Stopped
	}
	return run.Finished
}

// Count is the number of the group's runs in each state.
func Count(group run.Group) map[run.State]int {
	count := map[run.State]int{}
	for _, entry := range group.Runs {
		count[entry.Status.State]++
	}
	return count
}
