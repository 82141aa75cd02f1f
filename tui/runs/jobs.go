package runs

import (
	"context"
	"fmt"

	"anuvad/experiments/client"
	"anuvad/experiments/hub"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/schedule"
)

// jobs starts training, which a test must not. Its methods may be slow.
type jobs interface {
	// start returns the group if it was created, even when it could not be started.
	start(runsDir, name, device string, request recipe.Request, downloads hub.Options) (run.Group, error)
	resume(group run.Group, sets []string) error
}

// detached does what `anuvad train --detach` and `anuvad resume --detach` do.
type detached struct{}

func (detached) start(runsDir, name, device string, request recipe.Request, downloads hub.Options) (run.Group, error) {
	plan, err := recipe.Expand(request)
	if err != nil {
		return run.Group{}, err
	}
	if err := client.FetchForPlan(context.Background(), plan, downloads); err != nil {
		return run.Group{}, err
	}
	options := schedule.Options{Device: device}
	if device == "slurm" {
		options = schedule.Options{Slurm: true}
	}
	return schedule.Train(context.Background(), runsDir, name, plan, options)
}

func (detached) resume(group run.Group, sets []string) error {
	options, err := schedule.LastOptions(group)
	if err != nil {
		return err
	}
	resumed, err := schedule.Resume(context.Background(), group, sets, options)
	if err == nil && resumed.Started == 0 && len(resumed.Changes) == 0 {
		return fmt.Errorf("%s has nothing to resume: all is finished, running or queued", group.Name)
	}
	return err
}

func stopGroup(group run.Group) error {
	_, err := schedule.Stop(context.Background(), group)
	return err
}
