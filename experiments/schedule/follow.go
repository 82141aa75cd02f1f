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
		if !group.Summary().State.Active() && (!dead || sawDead) {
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
