package run

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
)

// Entry is a run with its status at the time of listing.
type Entry struct {
	Run
	// Experiment is the name of the experiment that holds the run, or "".
	Experiment string `json:"experiment,omitempty"`
	Status     Status `json:"status"`
}

// Group is what a name stands for: one run, or an experiment.
type Group struct {
	Name       string  `json:"name"`
	Dir        string  `json:"dir"` // absolute
	Experiment bool    `json:"experiment"`
	Runs       []Entry `json:"runs"` // in the plan's order, parents first
}

// Group is the run on its own.
func (e Entry) Group() Group { return Group{Name: e.Name, Dir: e.Dir, Runs: []Entry{e}} }

// List returns every run in runsDir: the newest run or experiment first, and an experiment's runs together and in
// order. It reads only status files. A folder that does not exist has no runs.
func List(runsDir string) ([]Entry, error) {
	groups, err := Groups(runsDir)
	var entries []Entry
	for _, group := range groups {
		entries = append(entries, group.Runs...)
	}
	return entries, err
}

// Groups is List, by run or experiment.
func Groups(runsDir string) ([]Group, error) {
	dirs, err := foldersIn(runsDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var groups []Group
	for _, dir := range dirs {
		if group, ok := openGroup(dir); ok {
			groups = append(groups, group)
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return b.Runs[0].Status.Created.Compare(a.Runs[0].Status.Created) })
	return groups, err
}

// foldersIn gives the absolute paths of what may be run folders in dir. Hidden ones are being made or deleted.
func foldersIn(dir string) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	var dirs []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			dirs = append(dirs, filepath.Join(dir, entry.Name()))
		}
	}
	return dirs, err
}

func openGroup(dir string) (Group, bool) {
	group := Group{Name: filepath.Base(dir), Dir: dir, Experiment: isExperiment(dir)}
	if !group.Experiment {
		r, err := Open(dir)
		if err != nil || !r.isRun() {
			return group, false
		}
		experiment, _ := path.Split(r.Name)
		return Entry{r, strings.TrimSuffix(experiment, "/"), r.Status()}.Group(), true
	}
	dirs, _ := foldersIn(dir) // one that cannot be read has no runs to show
	for _, dir := range dirs {
		if r := (Run{group.Name + "/" + filepath.Base(dir), dir}); r.isRun() {
			group.Runs = append(group.Runs, Entry{r, group.Name, r.Status()})
		}
	}
	slices.SortStableFunc(group.Runs, func(a, b Entry) int { return a.Status.Labels.Order - b.Status.Labels.Order })
	return group, len(group.Runs) > 0
}

// isRun tells a run from a folder of the user's that happens to hold a recipe.toml, which must never be deleted as one.
func (r Run) isRun() bool {
	if exists(r.path(statusFile)) {
		return exists(r.RecipePath())
	}
	_, err := r.Recipe()
	return err == nil
}

// Find opens the run or experiment that name stands for: a name in runsDir, or else a path.
func Find(runsDir, name string) (Group, error) {
	dirs := []string{filepath.Join(runsDir, name), name}
	if !filepath.IsLocal(name) || name == "." || strings.HasPrefix(name, "./") {
		dirs = dirs[1:]
	}
	for _, dir := range dirs {
		if dir, err := filepath.Abs(dir); err == nil && name != "" {
			if group, ok := openGroup(dir); ok {
				return group, nil
			}
		}
	}
	groups, err := Groups(runsDir)
	if err != nil {
		return Group{}, err
	}
	if len(groups) == 0 {
		return Group{}, fmt.Errorf("no run is called %q, and %s has none: name their folder with --runs", name, runsDir)
	}
	var newest []string
	for _, group := range groups[:min(len(groups), 8)] {
		newest = append(newest, group.Name)
	}
	return Group{}, fmt.Errorf("no run is called %q in %s; the newest are %s", name, runsDir, strings.Join(newest, ", "))
}

// Resolve returns the run that answers for name in a direction. See Group.Best.
func Resolve(runsDir, name, from, to string) (Run, corpus.Direction, error) {
	group, err := Find(runsDir, name)
	if err != nil {
		return Run{}, corpus.Direction{}, err
	}
	direction, err := group.Direction(from, to)
	if err != nil {
		return Run{}, direction, err
	}
	best, err := group.Best(direction)
	return best.Run, direction, err
}

// Directions lists what the group's runs learn, in the plan's order.
func (g Group) Directions() []corpus.Direction {
	var directions []corpus.Direction
	for _, entry := range Translators(g.Runs) {
		for _, name := range entry.Status.Directions {
			if direction, err := corpus.ParseDirection(name); err == nil && !slices.Contains(directions, direction) {
				directions = append(directions, direction)
			}
		}
	}
	return directions
}

// Direction completes a direction of which either end may be left empty. Unless exactly one learnt direction fits,
// the error lists them.
func (g Group) Direction(from, to string) (corpus.Direction, error) {
	if _, err := g.Runs[0].Recipe(); err != nil {
		return corpus.Direction{}, err
	}
	learnt := g.Directions()
	fits := slices.DeleteFunc(slices.Clone(learnt), func(d corpus.Direction) bool {
		return !strings.EqualFold(cmp.Or(from, d.From), d.From) || !strings.EqualFold(cmp.Or(to, d.To), d.To)
	})
	switch len(fits) {
	case 0:
		asked := from + "-" + to
		if from == "" {
			asked = "to write " + cmp.Or(to, "anything")
		} else if to == "" {
			asked = "to read " + from
		}
		return corpus.Direction{}, fmt.Errorf("%s did not learn %s; it learnt %s", g.Name, asked, listed(learnt))
	case 1:
		return fits[0], nil
	}
	return corpus.Direction{}, fmt.Errorf("%s learnt %s: say which, with --from and --to", g.Name, listed(fits))
}

func listed(directions []corpus.Direction) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(directions), "[]"), " ", ", ")
}

// Best is the run with the highest dev BLEU in a direction, among those that have a checkpoint. A group of one run
// gives that run, trained or not.
func (g Group) Best(direction corpus.Direction) (Entry, error) {
	if _, err := g.Direction(direction.From, direction.To); err != nil {
		return Entry{}, err
	}
	if !g.Experiment {
		return g.Runs[0], nil
	}
	best, _, ok := g.Leader(direction)
	if !ok {
		return Entry{}, fmt.Errorf("no run of %s has a checkpoint for %s yet", g.Name, direction)
	}
	return best, nil
}

// Leader is the first of the runs with the highest dev BLEU in a direction, if any has been validated. It does no I/O.
func (g Group) Leader(direction corpus.Direction) (leader Entry, top float64, found bool) {
	for _, entry := range Translators(g.Runs) {
		if bleu, ok := entry.Status.DevBLEU(direction); ok && (!found || bleu > top) {
			leader, top, found = entry, bleu, true
		}
	}
	return leader, top, found
}

// Translators leaves out the runs that write tags or only make rows for others, unless all do.
func Translators(runs []Entry) []Entry {
	if kept := slices.DeleteFunc(slices.Clone(runs), func(e Entry) bool { return e.Status.Helps() }); len(kept) > 0 {
		return kept
	}
	return runs
}

// DevBLEU is the best checkpoint's score in a direction, if the run learns it and has been validated.
func (s Status) DevBLEU(direction corpus.Direction) (float64, bool) {
	if s.Best == nil || !slices.Contains(s.Directions, direction.String()) {
		return 0, false
	}
	if bleu, ok := s.Best.BLEU[direction.String()]; ok {
		return bleu, true
	}
	return s.Best.DevBLEU, true
}
