package table

import (
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
)

// ControlsNote says how to read a table with controls.
const ControlsNote = "Controls are the same model given another photo's tags (shuffled) or none. " +
	"A gain that survives shuffling did not come from the picture."

var controlHeads = map[string]string{"": "real tags", run.Shuffled: "shuffled", run.Untagged: "no tags"}

// withControls follows each system that reads tags with a column for each control, all under the system's name.
func withControls(systems []*system) (all []*system) {
	for _, s := range systems {
		all = append(all, s)
		if !s.runs[0].Status.ReadsTags {
			continue
		}
		s.Head = Head{s.Name, controlHeads[""]}
		for _, control := range run.ControlNames {
			column := Column{Name: s.Name + " " + control, Control: control, Head: Head{s.Name, controlHeads[control]}, labels: []string{control}}
			all = append(all, &system{column, s.runs})
		}
	}
	return all
}

// systems counts the columns that are not another's controls.
func (t *Table) systems() int {
	return len(slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.Control != "" }))
}

// testControls ties each control to the cell with real tags, which is the last before it, and tests it against that.
func (r Row) testControls() {
	var real *Cell
	for _, cell := range r.filled() {
		if cell.Control == "" {
			real = cell
			continue
		}
		cell.real, real.controls = real, append(real.controls, cell)
		if cell.Summary != nil && real.Summary != nil && cell.sentences == real.sentences {
			cell.AgainstReal = cell.compare(real)
		}
	}
}

// Real is the cell that this one is a control of, or nil.
func (c *Cell) Real() *Cell { return c.real }

func (c *Cell) controlMark() string {
	switch {
	case c.AgainstReal == nil:
		return ""
	case c.AgainstReal.Verdict == metrics.Worse:
		return MarkBelowReal
	case c.AgainstReal.Verdict == metrics.Better:
		return MarkAboveReal
	}
	return MarkLikeReal
}

// describeControls gives the tests of a cell's controls in a line, or "" if it has none.
func (t *Table) describeControls(c *Cell) string {
	var tests []string
	for _, control := range c.controls {
		if test := control.AgainstReal; test != nil {
			outcome := fmt.Sprintf("p = %.3f", test.P)
			if test.Verdict == metrics.Identical {
				outcome = "identical"
			}
			tests = append(tests, fmt.Sprintf("%s %s (%s)", controlHeads[control.Control], signed(t.Metric, test.Difference), outcome))
		}
	}
	return around("against real tags: ", strings.Join(tests, ", "), "")
}

// bestControls names the controls that the short view needs columns for.
func (t *Table) bestControls() []string {
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Best() != nil && r.Best().controls != nil }) {
		return run.ControlNames
	}
	return nil
}
