package run

import (
	"path/filepath"

	"anuvad/experiments/recipe"
)

// Awaited lists the folders of the runs that must finish before this one starts: its earlier phase, and those of its
// experiment that make its synthetic rows or are its members.
func (e Entry) Awaited() (dirs []string) {
	if e.Status.Parent != "" {
		dirs = append(dirs, e.path(e.Status.Parent))
	}
	for _, helper := range e.Status.Helpers {
		if dir := e.path(helper); e.Experiment != "" && filepath.Dir(dir) == filepath.Dir(e.Dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Helps reports whether the run's scores say nothing beside those of the translators in its experiment.
func (s Status) Helps() bool { return s.WritesTags || s.Labels.Helper }

// relateHelpers names existing runs from the run's own folder, so that they can move together.
func (r Run) relateHelpers(resolved *recipe.Resolved) {
	resolved.MoveHelpers(func(path string) string {
		if relative, err := filepath.Rel(r.Dir, path); err == nil {
			return relative
		}
		return path
	})
}
