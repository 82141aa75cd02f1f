package curves

import (
	"math"
	"slices"
	"time"

	"anuvad/experiments/run"
	"anuvad/tui/chart"
	"anuvad/tui/lineup"
)

// curve is a run with the phases that it continues in front of it.
type curve struct {
	*lineup.Member
	phases  []phase   // never empty; the last is the run itself
	lineage error     // why an earlier phase is missing
	readAt  time.Time // the time on its status when its logs were last read
}

type phase struct {
	*record
	name string
}

// placed is a phase laid along an axis, after those before it.
type placed struct {
	phase
	axis  axis
	start float64
}

// ancestry lists the phases before a run, and the names of all phases with its own last.
func ancestry(r run.Run) (ancestors []run.Run, names []string, err error) {
	ancestors, err = r.Ancestors()
	for _, member := range append(slices.Clone(ancestors), r) {
		name := member.Name
		if resolved, err := member.Recipe(); err == nil && resolved.Labels.Phase != "" {
			name = resolved.Labels.Phase
		}
		names = append(names, name)
	}
	return ancestors, names, err
}

func (c *curve) own() *record { return c.phases[len(c.phases)-1].record }

func (c *curve) along(a axis) []placed {
	laid, start := make([]placed, len(c.phases)), 0.0
	for i, p := range c.phases {
		laid[i] = placed{p, a, start}
		start += p.end(a)
	}
	return laid
}

func (c *curve) end(a axis) float64 { return c.along(a)[len(c.phases)-1].finish() }

// phaseAt is the index of the phase that had last logged something at x.
func (c *curve) phaseAt(a axis, x float64) int {
	for i, p := range slices.Backward(c.along(a)) {
		if p.start < x && p.finest().len() > 0 {
			return i
		}
	}
	return 0
}

// value is a measure as it last stood at x, or NaN. A phase never borrows from the one before, whose dev set may
// be another.
func (c *curve) value(m measure, direction string, a axis, x float64) float64 {
	series := c.along(a)[c.phaseAt(a, x)].series(m, direction)
	if i := series.Latest(x); i >= 0 {
		return series.Y.At(i)
	}
	return math.NaN()
}

// convert gives, on another axis, the position of the last event at or before x.
func (c *curve) convert(x float64, from, to axis) float64 {
	i := c.phaseAt(from, x)
	source, target := c.along(from)[i], c.along(to)[i]
	position := target.start
	for _, t := range []*track{&source.steps, &source.validations} {
		if event := source.place(t, &t.values[speed]).Latest(x); event >= 0 {
			position = max(position, target.start+t.position(to, event))
		}
	}
	return position
}

func (p placed) finish() float64 { return p.start + p.end(p.axis) }

func (p placed) x(point run.Point) float64 { return p.start + p.axis.place(point) }

func (p placed) series(m measure, direction string) chart.Series {
	return p.place(p.column(m, direction))
}

func (p placed) place(t *track, values *chart.Values) chart.Series {
	return chart.Series{Y: values, X: func(i int) float64 { return p.start + t.position(p.axis, i) }}
}

// best is the point of a series at the phase's best checkpoint.
func (p placed) best(series chart.Series) (x, y float64, ok bool) {
	event, ok := p.events.Best()
	i := series.Latest(p.x(event.Point))
	if !ok || i < 0 {
		return 0, 0, false
	}
	return series.X(i), series.Y.At(i), true
}
