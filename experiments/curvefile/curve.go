// Package curvefile writes the curves of runs for other programs: as CSV, as TensorBoard's event files, and as SVG charts.
package curvefile

import (
	"fmt"
	"slices"
	"time"

	"anuvad/experiments/run"
)

// Curve is what a run has logged. Its steps, epochs and seconds count on from the phases before it.
type Curve struct {
	Name        string // no other curve of the same Read has it
	notice      string
	steps       []run.Point
	validations []run.Event
	best        int       // in validations, or -1
	origin      time.Time // when no seconds of training had passed
	end         run.Point
}

// Read returns the curve of each run, once, after those of the phases that it continues. missing tells of earlier
// phases that could not be found.
func Read(runs []run.Run) (curves []Curve, missing []error, err error) {
	ends, taken := map[string]run.Point{}, map[string]bool{}
	for _, r := range runs {
		ancestors, err := r.Ancestors()
		if err != nil {
			missing = append(missing, err)
		}
		var start run.Point
		for _, phase := range append(ancestors, r) {
			if _, done := ends[phase.Dir]; !done {
				curve, err := read(phase, start)
				if err != nil {
					return nil, nil, err
				}
				for n := 2; taken[curve.Name]; n++ {
					curve.Name = fmt.Sprintf("%s (%d)", phase.Name, n)
				}
				curves, ends[phase.Dir], taken[curve.Name] = append(curves, curve), curve.end, true
			}
			start = ends[phase.Dir]
		}
	}
	return slices.DeleteFunc(curves, func(c Curve) bool { return len(c.steps)+len(c.validations) == 0 }), missing, nil
}

func read(r run.Run, start run.Point) (Curve, error) {
	history, err := r.History()
	if err != nil {
		return Curve{}, err
	}
	status := r.Status()
	c := Curve{Name: r.Name, notice: status.Notice, steps: history.Steps, validations: history.Epochs, best: -1, end: start}
	if c.origin = status.Created; len(history.Marks) > 0 {
		c.origin = history.Marks[0].Time
	}
	c.origin = c.origin.Add(-time.Duration(start.Elapsed * float64(time.Second)))
	shift := func(p *run.Point) {
		p.Step, p.Epoch, p.Elapsed = p.Step+start.Step, p.Epoch+start.Epoch, p.Elapsed+start.Elapsed
		c.end = run.Point{Step: max(c.end.Step, p.Step), Epoch: max(c.end.Epoch, p.Epoch), Elapsed: max(c.end.Elapsed, p.Elapsed)}
	}
	for i := range c.steps {
		shift(&c.steps[i])
	}
	for i := range c.validations {
		if shift(&c.validations[i].Point); c.validations[i].Best {
			c.best = i
		}
	}
	return c, nil
}

// Notices say that some curves are of generated or stand-in data, and belong beside them.
func Notices(curves []Curve) (notices []string) {
	for _, c := range curves {
		if c.notice != "" && !slices.Contains(notices, c.notice) {
			notices = append(notices, c.notice)
		}
	}
	return notices
}

// A moment is all that was logged at one step.
type moment struct {
	run.Point
	*run.Scores // nil unless it was validated
	best        bool
}

// moments yields each logged step once, in order. A validation stands in for the step that it followed.
func (c Curve) moments(yield func(moment) bool) {
	steps := c.steps
	for i, validation := range c.validations {
		for ; len(steps) > 0 && steps[0].Step <= validation.Step; steps = steps[1:] {
			if steps[0].Step < validation.Step && !yield(moment{Point: steps[0]}) {
				return
			}
		}
		if !yield(moment{validation.Point, validation.Scores, i == c.best}) {
			return
		}
	}
	for _, step := range steps {
		if !yield(moment{Point: step}) {
			return
		}
	}
}
