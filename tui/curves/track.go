package curves

import (
	"math"
	"sort"

	"anuvad/experiments/run"
	"anuvad/tui/chart"
)

// axis is what the charts run along.
type axis int

const (
	byEpoch axis = iota
	byStep
	byTime
	axisCount
)

func (a axis) String() string { return [...]string{"epoch", "step", "time"}[a] }

func (a axis) unit() chart.Unit {
	if a == byTime {
		return chart.Seconds
	}
	return chart.Count
}

// place rounds as a track does, so that an event's mark and its measurement lie at the very same position.
func (a axis) place(p run.Point) float64 {
	return [...]float64{float64(float32(p.Epoch)), float64(p.Step), float64(float32(p.Elapsed))}[a]
}

// measure is something that a run logs.
type measure int

const (
	// Steps and validations have these.
	trainPerplexity measure = iota
	learningRate
	speed
	memory
	// Only validations have these.
	devPerplexity
	lossPerChar
	bleu
	lengthRatio
	looping
	measureCount
)

func (m measure) ofSteps() bool { return m < devPerplexity }

// track holds events as columns: 28 bytes for a step, half of what a run.Point takes.
type track struct {
	steps           []uint32
	epochs, seconds []float32
	values          [measureCount]chart.Values
	directions      map[string]*chart.Values // BLEU
}

func (t *track) len() int { return len(t.steps) }

func (t *track) position(a axis, i int) float64 {
	switch a {
	case byEpoch:
		return float64(t.epochs[i])
	case byStep:
		return float64(t.steps[i])
	}
	return float64(t.seconds[i])
}

// end is the position of the last event, or 0.
func (t *track) end(a axis) float64 {
	if t.len() == 0 {
		return 0
	}
	return t.position(a, t.len()-1)
}

// addPoint never lets a position go back, as one that was not measured would.
func (t *track) addPoint(p run.Point) {
	step, epoch, seconds := max(float64(p.Step), t.end(byStep)), max(p.Epoch, t.end(byEpoch)), max(p.Elapsed, t.end(byTime))
	t.steps, t.epochs, t.seconds = append(t.steps, uint32(step)), append(t.epochs, float32(epoch)), append(t.seconds, float32(seconds))
	t.values[trainPerplexity].Append(measured(p.TrainPerplexity))
	t.values[learningRate].Append(measured(p.LearningRate))
	t.values[speed].Append(measured(p.TokensPerS))
	t.values[memory].Append(measured(p.MemoryMB))
}

func (t *track) addValidation(e run.Event) {
	if t.directions == nil {
		t.directions = map[string]*chart.Values{}
	}
	for direction := range e.BLEU {
		if t.directions[direction] == nil {
			t.directions[direction] = &chart.Values{}
		}
	}
	for direction, column := range t.directions {
		for column.Len() < t.len() {
			column.Append(math.NaN())
		}
		if score, ok := e.BLEU[direction]; ok {
			column.Append(score)
		}
	}
	t.addPoint(e.Point)
	t.values[devPerplexity].Append(measured(e.DevPerplexity))
	t.values[lossPerChar].Append(measured(e.LossPerChar))
	t.values[bleu].Append(e.DevBLEU)
	t.values[lengthRatio].Append(e.LengthRatio)
	t.values[looping].Append(float64(e.Looping))
}

// measured undoes the log's habit of leaving out what it does not know.
func measured(value float64) float64 {
	if value == 0 {
		return math.NaN()
	}
	return value
}

// keepThrough drops the events after a step.
func (t *track) keepThrough(step int) {
	n := sort.Search(t.len(), func(i int) bool { return int(t.steps[i]) > step })
	t.steps, t.epochs, t.seconds = t.steps[:n], t.epochs[:n], t.seconds[:n]
	for m := range t.values {
		t.values[m].Truncate(n)
	}
	for _, column := range t.directions {
		column.Truncate(n)
	}
}
