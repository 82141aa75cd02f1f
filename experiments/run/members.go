package run

import (
	"fmt"
	"slices"
	"strconv"
)

// Member is where an ensemble keeps its own copy of a member's model, counted from 0.
func (r Run) Member(i int) Run {
	return Run{Name: fmt.Sprintf("member %d of %s", i+1, r.Name), Dir: r.path("members", strconv.Itoa(i+1))}
}

// Members lists the folders of the runs that some names stand for in an ensemble. An experiment stands for its runs, if
// they differ only in seed.
func Members(runsDir string, names []string) (dirs []string, err error) {
	for _, name := range names {
		group, err := Find(runsDir, name)
		if err != nil {
			return nil, err
		}
		runs := slices.DeleteFunc(group.Runs, func(e Entry) bool { return group.Experiment && e.Status.Labels.Helper })
		for _, entry := range runs {
			if first := runs[0]; entry.Status.Labels.System() != first.Status.Labels.System() || !slices.Equal(entry.Status.Directions, first.Status.Directions) {
				return nil, fmt.Errorf("the runs of %s differ in more than their seed: name each member, as in %s", group.Name, first.Name)
			}
			if slices.Contains(dirs, entry.Dir) {
				return nil, fmt.Errorf("%s is named twice: an ensemble takes each run once", entry.Name)
			}
			if err := entry.CheckTrained(); err != nil {
				return nil, err
			}
			dirs = append(dirs, entry.Dir)
		}
	}
	return dirs, nil
}

// CheckTrained refuses a run whose model others cannot rely on, as it has none or may yet replace it.
func (r Run) CheckTrained() error {
	if state := r.Status().State; state.Active() || !r.HasModel() {
		return fmt.Errorf("%s is %s: let it finish first", r.Name, state)
	}
	return nil
}
