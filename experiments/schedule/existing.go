package schedule

import (
	"slices"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// Existing finds the newest run or experiment in runsDir that is just what plan would create: the same settings on the
// same data. If name is given, only that one will do.
func Existing(runsDir, name string, plan recipe.Plan) (run.Group, bool) {
	groups, _ := run.Groups(runsDir) // what cannot be listed cannot be rejoined
	for _, group := range groups {
		if (name == "" || name == group.Name) && slices.EqualFunc(group.Runs, plan.Runs, isPlanned) {
			return group, true
		}
	}
	return run.Group{}, false
}

func isPlanned(entry run.Entry, planned recipe.Planned) bool {
	if entry.Status.Recipe != planned.Recipe {
		return false
	}
	resolved, err := entry.Recipe()
	return err == nil && len(recipe.Diff(resolved, planned.Resolved)) == 0
}
