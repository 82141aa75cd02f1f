// Package train is the training loop: batches, updates, validation, early stopping and checkpoints.
// A resumed loop repeats an uninterrupted one bit for bit, since every random draw follows from the seed and the step.
package train

import (
	"cmp"
	"time"

	"anuvad/engine/tensor"
)

// Settings are a recipe's choices. A limit of 0 is no limit.
type Settings struct {
	Seed                          uint64
	BatchExamples                 int
	LearningRate, ClipNorm        float64
	RateCut                       float64 // the share taken off the rate by each validation without a gain
	WarmupSteps                   int
	Decay                         Decay
	Beta2, WeightDecay            float64 // a Beta2 of 0 is Adam's usual one
	LabelSmoothing, RDrop         float64
	AverageSteps                  int // over which the weights that are validated and kept are averaged; 0 is none
	PartPieces                    int // the most of a batch that one scope works on; 0 is UsualPart
	Recompute                     bool
	MaxEpochs, MaxSteps, Patience int
	ValidateEvery                 int // steps; 0 is once an epoch
	CheckpointEvery               time.Duration
}

// Progress is all that the loop knows besides the weights, their average and Adam's moments.
type Progress struct {
	Step      int     `json:"step"`
	Seconds   float64 `json:"seconds"`
	Recent    Tally   `json:"recent"` // since the last validation
	BestScore float64 `json:"best_score"`
	BestStep  int     `json:"best_step"`
	Stale     int     `json:"stale"`  // validations since the best
	Misses    int     `json:"misses"` // all validations that were not the best
	// FittingPart is what the pieces of a part were lowered to for lack of memory, or 0.
	FittingPart int `json:"fitting_part,omitempty"`
	PartSetting int `json:"part_setting,omitempty"` // as FitPart was last given it
}

// Ending is why the loop returned.
type Ending int

// The endings.
const (
	Unended Ending = iota
	OutOfPatience
	OutOfEpochs
	OutOfSteps
	Interrupted
	NothingToLearn // the model is frozen, and was only validated
)

// Observer judges and records a run.
type Observer interface {
	// Stepped follows every update, with the loss of its batch.
	Stepped(batch Tally) error
	// Validate scores the present weights; higher is better.
	Validate() (float64, error)
	// Validated follows Validate, once a best checkpoint is safe.
	Validated(best bool) error
}

// Loop trains a task's parameters.
type Loop struct {
	Settings
	Progress
	Task                 Task
	Vary                 Variation // may be nil
	Shares               []Share
	Parameters           *tensor.Parameters
	BestPath, LatestPath string
	Repairs              []string // what Open did about damaged checkpoints

	bestLost bool // so the present weights are validated first
	adam     *tensor.Adam
	average  *tensor.Buffer // nil without AverageSteps
	examples []int32        // in the order of the present epoch
}

// StepsPerEpoch counts the batches of an epoch.
func (l *Loop) StepsPerEpoch() int {
	return (drawn(l.Shares) + l.BatchExamples - 1) / l.BatchExamples
}

// Open prepares the optimiser and, if there is a latest checkpoint, takes up from it. The caller must Close the loop.
func (l *Loop) Open() (err error) {
	if l.adam, err = tensor.NewAdam(l.Parameters); err != nil {
		return err
	}
	if l.AverageSteps > 0 {
		if l.average, err = l.Parameters.NewBuffer(); err != nil {
			l.Close()
			return err
		}
	}
	l.adam.Beta2, l.adam.WeightDecay = cmp.Or(l.Beta2, l.adam.Beta2), l.WeightDecay
	l.PartPieces = cmp.Or(l.PartPieces, UsualPart(l.Parameters.Backend()))
	if err = l.restore(); err != nil {
		l.Close()
	}
	return err
}

// Part is the most pieces that are worked on at once.
func (l *Loop) Part() int { return min(l.PartPieces, cmp.Or(l.FittingPart, l.PartPieces)) }

// FitPart lowers an open loop's part to the pieces that memory has room for, and returns what it was. Dropout depends on
// the part, so more room never raises it: only another setting, the user's choice of part, does.
func (l *Loop) FitPart(setting, room int) (before int) {
	if setting != l.PartSetting {
		l.FittingPart, l.PartSetting = 0, setting
	}
	if before = l.Part(); room < before {
		l.FittingPart = room
	}
	return before
}

// Close frees the optimiser and the average.
func (l *Loop) Close() {
	l.adam.Close()
	if l.average != nil {
		l.average.Close()
	}
}

func (l *Loop) ending(step int) Ending {
	switch {
	case l.Patience > 0 && l.Stale >= l.Patience:
		return OutOfPatience
	case l.MaxEpochs > 0 && step >= l.MaxEpochs*l.StepsPerEpoch():
		return OutOfEpochs
	case l.MaxSteps > 0 && step >= l.MaxSteps:
		return OutOfSteps
	}
	return Unended
}

func (l *Loop) validationFollows(step int) bool {
	return l.ending(step) != Unended || step%cmp.Or(l.ValidateEvery, l.StepsPerEpoch()) == 0
}

// Run trains until a limit is reached or interrupt is closed, and leaves a latest checkpoint either way.
// With tensor.ErrNotFinite, both checkpoints are from before the fault.
func (l *Loop) Run(observer Observer, interrupt <-chan struct{}) (Ending, error) {
	if len(l.Parameters.All) == 0 {
		return NothingToLearn, l.validate(observer)
	}
	for opened := l.Step; ; {
		validating := l.bestLost || l.validationFollows(l.Step) && l.Recent.Predicted > 0
		if validating {
			if err := l.withAverage(func() error { return l.validate(observer) }); err != nil {
				return Unended, err
			}
		}
		ending := l.ending(l.Step)
		if ending == Unended && closed(interrupt) {
			ending = Interrupted
		}
		if ending == Interrupted || l.Step > opened || validating {
			if err := l.save(); err != nil {
				return Unended, err
			}
		}
		if ending != Unended {
			if ending != Interrupted {
				l.dropPrevious()
			}
			return ending, nil
		}
		began := time.Now()
		pause := func(step int) bool {
			return l.validationFollows(step) || closed(interrupt) || l.CheckpointEvery > 0 && time.Since(began) > l.CheckpointEvery
		}
		if err := l.stepUntil(pause, observer); err != nil {
			return Unended, err
		}
	}
}

func closed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func (l *Loop) validate(observer Observer) error {
	began := time.Now()
	score, err := observer.Validate()
	if err != nil {
		return err
	}
	best := l.BestStep == 0 || score > l.BestScore
	l.Stale++
	if best {
		l.BestScore, l.BestStep, l.Stale, l.bestLost = score, l.Step, 0, false
		if err := l.saveBest(); err != nil {
			return err
		}
	}
	l.Seconds += time.Since(began).Seconds()
	err = observer.Validated(best)
	if !best {
		l.Misses++
	}
	l.Recent = Tally{}
	return err
}
