package train

import (
	"math/rand/v2"
	"slices"

	"anuvad/engine/tensor"
)

// Task is a model with numbered examples.
type Task interface {
	// Size returns how many pieces an example has in all, and how many of them the model predicts.
	Size(example int) (pieces, predicted int)
	// Loss returns the examples' summed loss and, in a scope that trains, adds its gradient.
	Loss(s *tensor.Scope, examples []int) tensor.Later
}

// Variation changes the examples of one step at random. Example i of the task that it returns stands for examples[i].
type Variation func(examples []int, random *rand.Rand) (Task, error)

// UsualPart is the most pieces that one scope works on, unless the settings say. It bounds memory whatever the batch, and
// on a CPU it keeps a small model's activations near the cache.
func UsualPart(backend tensor.Backend) int {
	if backend.Device == tensor.CPU {
		return 1280
	}
	return 16384
}

// divide cuts examples into parts of about equal size, a multiple of the thread count of them, some perhaps empty.
func divide(task Task, examples []int, threads, partPieces int) (parts [][]int, pieces, predicted int) {
	ends := make([]int, len(examples))
	for i, example := range examples {
		size, targets := task.Size(example)
		pieces, predicted = pieces+size, predicted+targets
		ends[i] = pieces
	}
	round := threads * partPieces
	parts = make([][]int, (pieces+round-1)/round*threads)
	for i, example := range examples {
		part := (ends[i] - 1) * len(parts) / pieces
		parts[part] = append(parts[part], example)
	}
	return parts, pieces, predicted
}

// measurement sums a loss over examples, with each thread on parts of its own. The order of every sum is fixed.
type measurement struct {
	task    Task
	backend tensor.Backend
	lesson  func(thread, part, predicted int) tensor.Lesson
	forget  func() error // undoes what the lessons have added
}

// start begins the sum. If memory runs out, it lowers partPieces and begins again.
func (m measurement) start(examples []int, partPieces *int) (wait func() (Tally, error), err error) {
	for {
		parts, pieces, predicted := divide(m.task, examples, m.backend.Threads, *partPieces)
		wait, err = m.startParts(parts, predicted)
		if !tensor.OutOfMemory(err) || !slices.ContainsFunc(parts, func(part []int) bool { return len(part) > 1 }) {
			return wait, err
		}
		if err := m.forget(); err != nil {
			return nil, err
		}
		*partPieces = max(1, min(*partPieces, pieces/len(parts))/2)
	}
}

func (m measurement) startParts(parts [][]int, predicted int) (wait func() (Tally, error), err error) {
	losses, threads := make([]tensor.Later, len(parts)), m.backend.Threads
	err = m.backend.Spread(threads, func(thread int) (err error) {
		for part := thread; part < len(parts) && err == nil; part += threads {
			if len(parts[part]) > 0 {
				err = m.backend.Teach(m.lesson(thread, part, predicted), func(s *tensor.Scope) { losses[part] = m.task.Loss(s, parts[part]) })
			}
		}
		return err
	})
	return func() (Tally, error) {
		tally := Tally{Predicted: predicted}
		for _, later := range losses {
			if later != nil {
				loss, err := later()
				if err != nil {
					return Tally{}, err
				}
				tally.Loss += loss
			}
		}
		return tally, nil
	}, err
}

func upTo(count int) []int {
	examples := make([]int, count)
	for i := range examples {
		examples[i] = i
	}
	return examples
}

// Evaluate sums the loss of the task's first count examples, without dropout.
func Evaluate(task Task, count int, backend tensor.Backend) (Tally, error) {
	noLesson := func(_, _, _ int) tensor.Lesson { return tensor.Lesson{} }
	m := measurement{task: task, backend: backend, lesson: noLesson, forget: func() error { return nil }}
	partPieces := UsualPart(backend)
	wait, err := m.start(upTo(count), &partPieces)
	if err != nil {
		return Tally{}, err
	}
	return wait()
}
