package run

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"time"
)

// Kind names an event.
type Kind string

// The kinds of event, with the fields that each one fills.
const (
	StartEvent  Kind = "start"  // Device to DevPairs; once per process, and before ResumeEvent
	StepEvent   Kind = "step"   // Point; about every second
	EpochEvent  Kind = "epoch"  // Point and Scores; every validation
	ResumeEvent Kind = "resume" // Step: what the log says of later steps no longer holds
	NoteEvent   Kind = "note"   // Message
	NaNEvent    Kind = "nan"    // Point and Message
	EndEvent    Kind = "end"    // Point, State, and the reason in Message; Job.Finish writes it
)

// Point is where training stands. Zero means not measured.
type Point struct {
	Step            int     `json:"step"`
	Epoch           float64 `json:"epoch,omitempty"`   // epochs done, with the fraction
	Elapsed         float64 `json:"elapsed,omitempty"` // seconds of training, over all resumes
	TrainPerplexity float64 `json:"train_perplexity,omitempty"`
	LearningRate    float64 `json:"learning_rate,omitempty"`
	TokensPerS      float64 `json:"tokens_per_s,omitempty"`
	MemoryMB        float64 `json:"memory_mb,omitempty"`
}

// Scores is one validation.
type Scores struct {
	DevPerplexity float64            `json:"dev_perplexity"`
	DevBLEU       float64            `json:"dev_bleu"` // the mean over directions
	LossPerChar   float64            `json:"dev_loss_per_char"`
	BLEU          map[string]float64 `json:"bleu,omitempty"` // by direction, as in "en-hi"
	LengthRatio   float64            `json:"length_ratio"`
	Looping       int                `json:"looping"` // dev outputs that loop
}

// Sample is a dev sentence as the model then translated it.
type Sample struct {
	Direction string `json:"direction"`
	Source    string `json:"source"`
	Reference string `json:"reference"`
	Output    string `json:"output"`
}

// Event is one line of events.jsonl.
type Event struct {
	Kind Kind `json:"event"`
	Point
	Time time.Time `json:"time,omitzero"` // Job.Log sets it, on all but steps

	*Scores          // never nil in an epoch event, and nil in the others
	Best    bool     `json:"best,omitempty"` // log it once the best checkpoint is saved
	Samples []Sample `json:"samples,omitempty"`

	Device        string `json:"device,omitempty"`
	Precision     string `json:"precision,omitempty"`
	Libtorch      string `json:"libtorch,omitempty"`
	Parameters    int64  `json:"parameters,omitempty"`
	Pieces        int    `json:"pieces,omitempty"` // in the vocabulary
	StepsPerEpoch int    `json:"steps_per_epoch,omitempty"`
	TrainPairs    int    `json:"train_pairs,omitempty"`
	DevPairs      int    `json:"dev_pairs,omitempty"`

	State   State  `json:"state,omitempty"`
	Message string `json:"message,omitempty"`
}

// finite zeroes the numbers that JSON cannot hold.
func (e Event) finite() Event {
	numbers := []*float64{&e.Epoch, &e.Elapsed, &e.TrainPerplexity, &e.LearningRate, &e.TokensPerS, &e.MemoryMB}
	if e.Scores != nil {
		e.Scores = new(*e.Scores)
		numbers = append(numbers, &e.DevPerplexity, &e.DevBLEU, &e.LossPerChar, &e.LengthRatio)
	}
	for _, number := range numbers {
		if math.IsNaN(*number) || math.IsInf(*number, 0) {
			*number = 0
		}
	}
	return e
}

// place is the point without its measurements.
func (p Point) place() Point { return Point{Step: p.Step, Epoch: p.Epoch, Elapsed: p.Elapsed} }

// openEvents ends a line that a crash tore, so that it does not spoil the next.
func openEvents(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	last := []byte{'\n'}
	info, err := file.Stat()
	if err == nil && info.Size() > 0 {
		_, err = file.ReadAt(last, info.Size()-1)
	}
	if err == nil && last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func appendEvent(file *os.File, e Event) error {
	if e.Kind != StepEvent {
		e.Time = time.Now().Truncate(time.Second)
	}
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if _, err := file.Write(append(line, '\n')); err != nil || e.Kind != EpochEvent {
		return err
	}
	// The log is the record of which checkpoint is best, so this must outlive a power cut as that does.
	return file.Sync()
}
