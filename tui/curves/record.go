package curves

import (
	"unique"

	"anuvad/experiments/run"
	"anuvad/tui/chart"
)

// record is what has been read of one run's log.
type record struct {
	steps, validations track
	// events has the validations, one for each in the track, and the marks. Its Steps stay empty.
	events run.History
	nans   []run.Point
	pieces int // in the vocabulary

	dir      string
	reader   *run.Reader
	queued   bool
	caughtUp bool // it has been read to its end once
	err      error
}

func (r *record) add(batch run.Batch) {
	if step, ok := batch.Rewind(); ok {
		r.steps.keepThrough(step)
		r.validations.keepThrough(step)
	}
	for _, point := range batch.Steps {
		r.steps.addPoint(point)
	}
	for _, validation := range batch.Epochs {
		if r.validations.len() > 0 && r.validations.end(byStep) == float64(validation.Step) {
			r.validations.keepThrough(validation.Step - 1) // a resume repeated it
		}
		r.validations.addValidation(validation)
		for i := range validation.Samples {
			sample := &validation.Samples[i]
			for _, text := range []*string{&sample.Source, &sample.Reference, &sample.Output} {
				*text = unique.Make(*text).Value() // most repeat at every validation
			}
		}
	}
	batch.Steps = nil
	r.events.Add(batch)
	r.nans = nil
	for _, mark := range r.events.Marks {
		switch mark.Kind {
		case run.StartEvent:
			r.pieces = mark.Pieces
		case run.NaNEvent:
			r.nans = append(r.nans, mark.Point)
		}
	}
}

func (r *record) end(a axis) float64 {
	end := max(r.steps.end(a), r.validations.end(a))
	for _, nan := range r.nans {
		end = max(end, a.place(nan))
	}
	return end
}

// finest is the track with more events. Where an epoch takes under a second, that is the validations.
func (r *record) finest() *track {
	if r.steps.len() > r.validations.len() {
		return &r.steps
	}
	return &r.validations
}

// column finds a measure and the track that places it. A direction narrows BLEU from the mean over all.
func (r *record) column(m measure, direction string) (*track, *chart.Values) {
	switch {
	case m.ofSteps():
		return r.finest(), &r.finest().values[m]
	case m != bleu || direction == "":
		return &r.validations, &r.validations.values[m]
	case r.validations.directions[direction] != nil:
		return &r.validations, r.validations.directions[direction]
	}
	return &r.validations, &chart.Values{}
}
