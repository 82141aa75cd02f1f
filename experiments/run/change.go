package run

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/recipe"
)

// Apply makes the changes of `resume --set` to all the group's runs, or refuses them by name and changes nothing.
// With or without changes, it refuses changed data under a run that has work left. A finished run takes new
// [train] settings only if they let it train on, and then becomes Stopped. It returns what changed, by run name.
func (g Group) Apply(sets []string) (map[string][]recipe.Difference, error) {
	changes := map[string][]recipe.Difference{}
	changed := map[string]recipe.Resolved{}
	var unfinished []recipe.Resolved
	children := g.children()
	tooLate := ""
	var phases []string
	for _, entry := range g.Runs {
		if phase := entry.Status.Labels.Phase; !slices.Contains(phases, phase) {
			phases = append(phases, phase)
		}
	}
	amendment := recipe.NewAmendment(sets, phases)
	for _, entry := range g.Runs {
		before, err := entry.Recipe()
		if err != nil {
			return nil, err
		}
		after, err := amendment.Amend(before)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		if after.Model.Pretrained != before.Model.Pretrained && entry.holdsAllWeights(before.Model) {
			return nil, fmt.Errorf("%s: model.pretrained cannot change, since its checkpoint holds all the weights and needs no pretrained files: leave the key out, or clone the run", entry.Name)
		}
		if entry.Status.State == Finished && after.Train != before.Train && !after.Train.Outlasts(before.Train) {
			// Its recipe must go on saying how it was trained.
			tooLate = slices.DeleteFunc(recipe.Diff(before, after), func(d recipe.Difference) bool { return !under("train")(d) })[0].Key
			after.Train = before.Train
		}
		if differences := recipe.Diff(before, after); len(differences) > 0 {
			if err := entry.mayChange(differences, children); err != nil {
				return nil, err
			}
			changes[entry.Name], changed[entry.Name] = differences, after
		} else if entry.Status.State == Finished {
			continue
		}
		unfinished = append(unfinished, after)
	}
	if err := amendment.Unmatched(); err != nil {
		return nil, fmt.Errorf("%s: %w", g.Name, err)
	}
	if tooLate != "" && !slices.ContainsFunc(g.Runs, func(e Entry) bool { return e.Status.State != Finished }) {
		return nil, fmt.Errorf("%s has finished, so %s would change nothing: to train on, raise train.max_epochs, train.max_steps or train.patience", g.Name, tooLate)
	}
	if err := recipe.VerifyData(unfinished...); err != nil {
		return nil, err
	}
	for _, entry := range g.Runs {
		if after, ok := changed[entry.Name]; ok {
			if err := entry.change(after, changes[entry.Name]); err != nil {
				return nil, err
			}
		}
	}
	return changes, nil
}

func (r Run) holdsAllWeights(model recipe.Model) bool {
	return model.IsMBART() && model.Tune == "all" && (r.HasModel() || exists(r.LatestPath()))
}

// under selects the differences in one table of the recipe.
func under(table string) func(recipe.Difference) bool {
	return func(d recipe.Difference) bool { return strings.HasPrefix(d.Key, table+".") }
}

// mayChange refuses to change a run under its job, or under the later phases that have started from its checkpoint.
func (e Entry) mayChange(differences []recipe.Difference, children map[string][]Entry) error {
	if e.Status.State == Running {
		return fmt.Errorf("%s is running: stop it before changing %s", e.Name, differences[0].Key)
	}
	i := slices.IndexFunc(differences, under("train"))
	if i < 0 {
		return nil
	}
	if e.Status.Best != nil && slices.ContainsFunc(differences, func(d recipe.Difference) bool { return d.Key == "train.stop_on" }) {
		return fmt.Errorf("%s: train.stop_on cannot change once a best checkpoint has been chosen by it: clone the run instead", e.Name)
	}
	for _, child := range children[e.Dir] {
		if child.Status.Step == 0 && child.HasModel() {
			return fmt.Errorf("%s: %s cannot change, since %s was scored with its weights: delete that first, or clone this run", e.Name, differences[i].Key, child.Name)
		}
		if child.Status.Step > 0 || child.Status.State == Running {
			return fmt.Errorf("%[1]s: %[2]s cannot change, since %[3]s has started from this run: name a phase, as in phase.%[4]s.%[2]s, or clone it",
				e.Name, differences[i].Key, child.Name, child.Status.Labels.Phase)
		}
	}
	return nil
}

// children gives, by the folder of their parent, the later phases in the runs folder that holds the group.
func (g Group) children() map[string][]Entry {
	runsDir := filepath.Dir(g.Dir)
	if isExperiment(runsDir) {
		runsDir = filepath.Dir(runsDir)
	}
	entries, _ := List(runsDir) // those that cannot be listed cannot be protected
	children := map[string][]Entry{}
	for _, entry := range entries {
		for _, parent := range entry.Awaited() {
			children[parent] = append(children[parent], entry)
		}
	}
	return children
}

func (r Run) change(after recipe.Resolved, differences []recipe.Difference) error {
	return r.amend(func(status *Status) error {
		var said []string
		for _, d := range differences {
			said = append(said, fmt.Sprintf("%s from %s to %s", d.Key, d.A, d.B))
		}
		message := "changed " + strings.Join(said, ", ")
		searches := slices.ContainsFunc(differences, under("decode"))
		if searches {
			// Outputs of the old search must not pass for the new one's.
			for _, split := range after.HeldOut() {
				if err := os.RemoveAll(r.path(splitsDir, split)); err != nil {
					return err
				}
			}
		}
		if status.State == Finished && (searches || slices.ContainsFunc(differences, under("train"))) {
			status.State, status.Reason = Stopped, message
		}
		events, err := openEvents(r.path(eventsFile))
		if err != nil {
			return err
		}
		defer events.Close()
		if err := r.writeRecipe(after); err != nil {
			return err
		}
		return appendEvent(events, Event{Kind: NoteEvent, Point: status.place(), Message: message})
	})
}

// Delete removes the run or experiment. It refuses one that is running or queued, or that a run outside it continues.
func (g Group) Delete() error {
	children := g.children()
	for _, entry := range g.Runs {
		if state := entry.Run.Status().State; state.Active() {
			return fmt.Errorf("%s is %s: stop it first", entry.Name, state)
		}
		for _, child := range children[entry.Dir] {
			if filepath.Dir(child.Dir) != g.Dir {
				return fmt.Errorf("%s continues %s: delete that first", child.Name, entry.Name)
			}
		}
	}
	// Out of sight first, so that no viewer or job meets half a run.
	hidden := HiddenIn(filepath.Dir(g.Dir))
	if err := os.Rename(g.Dir, hidden); err != nil {
		return err
	}
	return os.RemoveAll(hidden)
}
