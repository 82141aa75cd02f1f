package analysis

import (
	"errors"
	"slices"
	"strings"

	"anuvad/experiments/run"
	"anuvad/experiments/textfile"
)

// Under names a run's output under a control, as in "vg-tags:shuffled". No run's own name has a colon.
func Under(name, control string) string { return joinFilled(":", name, control) }

func cutControl(name string) (rest, control string) {
	for _, control := range run.ControlNames {
		if rest, ok := strings.CutSuffix(name, ":"+control); ok {
			return rest, control
		}
	}
	return name, ""
}

// WithControls names a run among its controls, in the order that makes gain that of real tags over shuffled ones.
func WithControls(name string) []string {
	name, _ = cutControl(name)
	return []string{Under(name, run.Shuffled), name, Under(name, run.Untagged)}
}

// readTags takes the tags of the first run that has them, and finds the outputs that they changed. Text can be compared
// without, so a fault is a notice.
func (c *Comparison) readTags(in *inputs) {
	for s, r := range in.runs {
		if r == nil {
			continue
		}
		tags, err := r.ReadTags(in.split, in.direction)
		if err == nil && len(tags) == c.Len() {
			if c.tags == nil {
				c.tags = tags
			}
			c.Systems[s].changed, err = changedLines(*r, in)
		}
		if err != nil {
			c.notice(err.Error())
		}
	}
}

// changedLines says of each line whether any control's output is not the real one. It is nil if there are no controls.
func changedLines(r run.Run, in *inputs) (changed []bool, err error) {
	paths := []string{r.OutputPath(in.split, in.direction)}
	for _, control := range run.ControlNames {
		if r.HasControl(in.split, in.direction, control) {
			paths = append(paths, r.ControlPath(in.split, in.direction, control))
		}
	}
	if len(paths) == 1 {
		return nil, nil
	}
	err = textfile.EachAligned(paths, func(_ int, outputs []string) error {
		changed = append(changed, slices.ContainsFunc(outputs, func(output string) bool { return output != outputs[0] }))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return changed, nil
}

// ObjectTags are those of sentence i's photo. They are nil if no system reads tags, and empty if the photo has none.
func (c *Comparison) ObjectTags(i int) []string {
	if c.tags == nil {
		return nil
	}
	return append([]string{}, c.tags[i]...)
}

// Controlled lists the systems that have controls by their places, each run once.
func (c *Comparison) Controlled() (systems []int) {
	for s, system := range c.Systems {
		if system.changed != nil && !slices.ContainsFunc(systems, func(k int) bool { return c.Systems[k].Path == system.Path }) {
			systems = append(systems, s)
		}
	}
	return systems
}

func (c *Comparison) changedByTags() (test, error) {
	systems := c.Controlled()
	if systems == nil {
		return nil, errors.New("it takes a run that reads object tags")
	}
	return func(i int) bool {
		return slices.ContainsFunc(systems, func(s int) bool { return c.Systems[s].changed[i] })
	}, nil
}
