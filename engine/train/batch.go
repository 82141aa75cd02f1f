package train

import (
	"math"

	"anuvad/engine/tensor"
)

// Task is a model with numbered examples.
type Task interface {
	// Size returns how many pieces an example has in all, and how many of them the model predicts.
	Size(example int) (pieces, predicted int)
	// Loss returns the examples' summed loss and, in a scope that trains, adds its gradient.
	Loss(s *tensor.Scope, examples []int) tensor.Later
}

// Tally sums a loss and what it was measured on.
type Tally struct {
	Loss      float64 `json:"loss"`
	Predicted int     `json:"predicted"`
	Seconds   float64 `json:"seconds"`
}

// Add counts another tally in.
func (t *Tally) Add(other Tally) {
	t.Loss, t.Predicted, t.Seconds = t.Loss+other.Loss, t.Predicted+other.Predicted, t.Seconds+other.Seconds
}

// Perplexity is per predicted piece.
func (t Tally) Perplexity() float64 { return math.Exp(t.Loss / float64(t.Predicted)) }

// Speed is predicted pieces a second.
func (t Tally) Speed() float64 { return float64(t.Predicted) / t.Seconds }

// Finite reports whether the perplexity is a number. A loss too large for that has diverged as surely as a NaN.
func (t Tally) Finite() bool { return t.Perplexity() < math.Inf(1) }

// The most pieces that one scope works on. This bounds memory whatever the batch, and on a CPU it keeps a part's
// activations near the cache.
const (
	cpuPartPieces = 1280
	gpuPartPieces = 16384
)

// divide cuts examples into parts of about equal size, a multiple of the thread count of them, some perhaps empty.
func divide(task Task, examples []int, backend tensor.Backend) (parts [][]int, predicted int) {
	ends, pieces := make([]int, len(examples)), 0
	for i, example := range examples {
		size, targets := task.Size(example)
		pieces, predicted = pieces+size, predicted+targets
		ends[i] = pieces
	}
	round := backend.Threads * gpuPartPieces
	if backend.Device == tensor.CPU {
		round = backend.Threads * cpuPartPieces
	}
	parts = make([][]int, (pieces+round-1)/round*backend.Threads)
	for i, example := range examples {
		part := (ends[i] - 1) * len(parts) / pieces
		parts[part] = append(parts[part], example)
	}
	return parts, predicted
}

// measure starts to sum the loss over examples, with each thread on parts of its own. The order of every sum is fixed.
func measure(task Task, examples []int, backend tensor.Backend, lesson func(thread, part, predicted int) tensor.Lesson) (wait func() (Tally, error)) {
	parts, predicted := divide(task, examples, backend)
	losses := make([]tensor.Later, len(parts))
	err := backend.Spread(backend.Threads, func(thread int) (err error) {
		for part := thread; part < len(parts) && err == nil; part += backend.Threads {
			if len(parts[part]) > 0 {
				err = backend.Teach(lesson(thread, part, predicted), func(s *tensor.Scope) { losses[part] = task.Loss(s, parts[part]) })
			}
		}
		return err
	})
	return func() (Tally, error) {
		tally := Tally{Predicted: predicted}
		for _, later := range losses {
			if err == nil && later != nil {
				var loss float64
				loss, err = later()
				tally.Loss += loss
			}
		}
		return tally, err
	}
}

// Evaluate sums the loss of the task's first count examples, without dropout.
func Evaluate(task Task, count int, backend tensor.Backend) (Tally, error) {
	examples := make([]int, count)
	for i := range examples {
		examples[i] = i
	}
	return measure(task, examples, backend, func(_, _, _ int) tensor.Lesson { return tensor.Lesson{} })()
}
