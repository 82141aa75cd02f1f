package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
)

// marksFile is a run's marks, and the ending of those of an output file.
const marksFile = "marks.jsonl"

// inputs is a Request with its names resolved to runs and files.
type inputs struct {
	split     string
	direction corpus.Direction
	groups    []*run.Group // by system; nil for a file
	controls  []string     // by system; empty for its real output
	runs      []*run.Run   // the one of each group that answers
}

// resolve names the systems and settles the split and the direction, reading no text.
func (c *Comparison) resolve(request Request) (*inputs, error) {
	if n := len(request.Systems); n == 0 || n > MaxSystems {
		return nil, fmt.Errorf("a comparison takes 1 to %d runs or output files, not %d", MaxSystems, n)
	}
	in := &inputs{split: cmp.Or(request.Split, corpus.Dev)}
	if err := run.CheckName(in.split); err != nil {
		return nil, err
	}
	for _, name := range request.Systems {
		name, control := cutControl(name)
		in.controls = append(in.controls, control)
		group, err := findRun(request.RunsDir, name)
		if err == nil && group == nil && control != "" {
			err = fmt.Errorf("%s is a file, and only a run has controls", name)
		}
		if err != nil {
			return nil, err
		}
		in.groups = append(in.groups, group)
	}
	if err := in.chooseDirection(request); err != nil {
		return nil, err
	}
	for s, name := range request.Systems {
		system, err := c.locate(in, s, name)
		if err != nil {
			return nil, err
		}
		c.Systems = append(c.Systems, system)
	}
	c.nameSystems(request.Names)
	if in.direction != (corpus.Direction{}) {
		c.Direction = in.direction.String()
	}
	c.listAlternatives(in)
	return in, nil
}

// findRun returns nil for a file.
func findRun(runsDir, name string) (*run.Group, error) {
	group, err := run.Find(runsDir, name)
	if err == nil {
		return &group, nil
	}
	if info, missing := os.Stat(name); missing == nil && !info.IsDir() {
		return nil, nil
	}
	return nil, fmt.Errorf("there is no file %s, and %w", name, err)
}

// DirectionError says that the runs share several directions and the Request names none.
type DirectionError struct{ Directions []string }

func (e DirectionError) Error() string {
	return "the runs translate " + strings.Join(e.Directions, ", ") + ": say which with --direction"
}

func (in *inputs) chooseDirection(request Request) (err error) {
	if request.Direction != "" {
		in.direction, err = corpus.ParseDirection(request.Direction)
		return err
	}
	shared, hasRun := sharedBy(in.groups, func(g *run.Group) []string { return directionNames(g.Directions()) })
	switch {
	case !hasRun:
		return nil
	case len(shared) == 0:
		return errors.New("the runs have no direction in common, so they translated different sentences")
	case len(shared) > 1:
		return DirectionError{shared}
	}
	in.direction, err = corpus.ParseDirection(shared[0])
	return err
}

func (c *Comparison) locate(in *inputs, s int, name string) (System, error) {
	if in.groups[s] == nil {
		in.runs = append(in.runs, nil)
		path, err := filepath.Abs(name)
		return System{Name: filepath.Base(path), Path: path, outputPath: path, marksPath: path + "." + marksFile}, err
	}
	best, err := in.groups[s].Best(in.direction)
	if err != nil {
		return System{}, err
	}
	if !best.HasSplit(in.split, in.direction) {
		_, err := best.ReadSplit(in.split, in.direction) // for its list of those that there are
		return System{}, cmp.Or(err, fmt.Errorf("%s is writing its outputs: try again", best.Name))
	}
	control := in.controls[s]
	if !best.HasControl(in.split, in.direction, control) {
		return System{}, fmt.Errorf("%s has no %s output for %s: only a run that reads object tags has controls", best.Name, control, in.split)
	}
	in.runs, c.Split = append(in.runs, &best.Run), in.split
	c.notice(best.Status.Notice)
	return System{
		Name: Under(best.Name, control), Path: best.Dir, Control: control, isRun: true,
		outputPath: best.ControlPath(in.split, in.direction, control), marksPath: filepath.Join(best.Dir, marksFile),
	}, nil
}

func (c *Comparison) notice(text string) {
	if text != "" && !slices.Contains(c.Notices, text) {
		c.Notices = append(c.Notices, text)
	}
}

// nameSystems applies the names that were given, and tells apart those that are the same.
func (c *Comparison) nameSystems(given []string) {
	for s := range min(len(given), len(c.Systems)) {
		c.Systems[s].Name = cmp.Or(given[s], c.Systems[s].Name)
	}
	for _, longer := range []func(s int, system System) string{
		func(_ int, system System) string {
			return filepath.Join(filepath.Base(filepath.Dir(system.Path)), system.Name)
		},
		func(s int, system System) string { return system.Name + " (" + Letter(s) + ")" },
	} {
		uses := map[string]int{}
		for _, system := range c.Systems {
			uses[system.Name]++
		}
		for s, system := range c.Systems {
			if uses[system.Name] > 1 {
				c.Systems[s].Name = longer(s, system)
			}
		}
	}
}

// listAlternatives offers other splits and directions only where there is no file, which holds just one.
func (c *Comparison) listAlternatives(in *inputs) {
	if slices.Contains(in.runs, nil) {
		return
	}
	c.Directions, _ = sharedBy(in.runs, func(r *run.Run) []string { return directionNames(r.SplitDirections(in.split)) })
	c.Splits, _ = sharedBy(in.runs, func(r *run.Run) []string {
		return slices.DeleteFunc(r.Splits(), func(split string) bool { return !r.HasSplit(split, in.direction) })
	})
}

// sharedBy returns what every owner that is not nil lists, and whether there is such an owner.
func sharedBy[T any](owners []*T, list func(*T) []string) (shared []string, found bool) {
	for _, owner := range owners {
		if owner == nil {
			continue
		}
		own := list(owner)
		if !found {
			shared, found = own, true
			continue
		}
		shared = slices.DeleteFunc(shared, func(name string) bool { return !slices.Contains(own, name) })
	}
	return shared, found
}

func directionNames(directions []corpus.Direction) (names []string) {
	for _, direction := range directions {
		names = append(names, direction.String())
	}
	return names
}
