package run

import (
	"slices"
	"sort"
)

// History is a run's events with rewound ones taken out, in order of step.
type History struct {
	Steps  []Point
	Epochs []Event // validations
	Marks  []Event // all other events
}

// Batch is the part of a log that one call of Reader.Next read.
type Batch struct {
	History
	All  []Event // every event but the steps, in the order written, rewound ones too
	More bool    // the log goes on: call Next again at once

	batchesLeft int  // about, with this one
	restarted   bool // the log was replaced
	rewound     bool
	rewoundTo   int
}

// Empty reports whether adding the batch would change nothing.
func (b Batch) Empty() bool {
	return !b.restarted && len(b.Steps)+len(b.Epochs)+len(b.Marks) == 0
}

// Rewind gives the last step of earlier batches that still holds, if this one takes any back. It is -1 when the log
// was replaced.
func (b Batch) Rewind() (keepThroughStep int, ok bool) {
	if b.restarted {
		return -1, true
	}
	return b.rewoundTo, b.rewound
}

// Add takes in the next batch of the log. It does no I/O.
func (h *History) Add(b Batch) {
	if step, ok := b.Rewind(); ok {
		h.rewind(step)
	}
	h.Steps = append(h.Steps, b.Steps...)
	for _, e := range b.Epochs {
		h.addEpoch(e)
	}
	h.Marks = append(h.Marks, b.Marks...)
}

// Best is the validation whose checkpoint is kept as the best.
func (h *History) Best() (Event, bool) {
	for _, e := range slices.Backward(h.Epochs) {
		if e.Best {
			return e, true
		}
	}
	return Event{}, false
}

// addEpoch lets a validation that a resume repeated replace the first.
func (h *History) addEpoch(e Event) {
	if last := len(h.Epochs) - 1; last >= 0 && h.Epochs[last].Step == e.Step {
		h.Epochs = h.Epochs[:last]
	}
	h.Epochs = append(h.Epochs, e)
}

func (h *History) rewind(step int) {
	h.Steps = h.Steps[:sort.Search(len(h.Steps), func(i int) bool { return h.Steps[i].Step > step })]
	h.Epochs = slices.DeleteFunc(h.Epochs, func(e Event) bool { return e.Step > step })
	h.Marks = slices.DeleteFunc(h.Marks, func(e Event) bool { return e.Step > step || e.Kind == EndEvent })
}

func (b *Batch) add(e Event) {
	if e.Kind == StepEvent {
		b.Steps = append(b.Steps, e.Point)
		return
	}
	if e.Kind == EpochEvent && e.Scores == nil {
		e.Scores = &Scores{}
	}
	b.All = append(b.All, e)
	switch e.Kind {
	case EpochEvent:
		b.addEpoch(e)
	case ResumeEvent:
		b.rewind(e.Step)
		if !b.rewound || e.Step < b.rewoundTo {
			b.rewound, b.rewoundTo = true, e.Step
		}
		fallthrough
	default:
		b.Marks = append(b.Marks, e)
	}
}
