package runs

import (
	"fmt"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

func resumable(state run.State) bool { return !state.Active() && state != run.Finished }

// act does work on all that the cursor's row names, as it is on disk now and whatever the filter hides.
func (m *Model) act(at row, done string, work func(run.Group) error) {
	dir := m.host.RunsDir
	m.host.Go(func() func() {
		group, err := run.Find(dir, at.Dir)
		if err == nil {
			err = work(group)
		}
		return func() { m.report(err, fmt.Sprintf(done, at.Name)) }
	})
}

func (m *Model) report(err error, done string) {
	m.host.RefreshRuns()
	if m.host.Fail(err); err == nil {
		m.host.Say("%s", done)
	}
}

func (m *Model) stop() {
	if at := m.at(); at.summary.State.Active() {
		m.act(at, "Stopping %s after a checkpoint. r resumes it.", stopGroup)
	} else {
		m.host.Say("%s is not running.", at.Name)
	}
}

func (m *Model) resume(at row, sets []string) {
	if at.summary.State == run.Finished && len(sets) == 0 {
		m.host.Say("%s has finished. To train on, press e and raise train.patience or train.max_epochs.", at.Name)
		return
	}
	jobs := m.jobs
	m.act(at, "Resumed %s.", func(group run.Group) error { return jobs.resume(group, sets) })
}

func (m *Model) resumeChanged() {
	at := m.at()
	m.host.Ask("Resume with key=value", "", func(text string) { m.resume(at, recipe.SplitSets(text)) })
}

func (m *Model) delete() {
	at := m.at()
	what := "its checkpoints, outputs and marks"
	if at.Experiment {
		count := 0
		for _, r := range m.host.Runs {
			if r.Experiment == at.Name {
				count++
			}
		}
		what = fmt.Sprintf("all its %d runs", count)
	}
	m.host.Confirm(fmt.Sprintf("Delete %s and %s, for good?", at.Name, what), func() { m.act(at, "Deleted %s.", run.Group.Delete) })
}
