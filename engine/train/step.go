package train

import (
	"fmt"
	"math/rand/v2"
	"time"

	"anuvad/engine/tensor"
)

// stepUntil makes at least one step. A GPU is given each before the last is waited for, so that it never waits for the host.
func (l *Loop) stepUntil(pause func(step int) bool, observer Observer) error {
	began, ahead := time.Now(), l.Parameters.Backend().GPU != nil
	for current := l.start(l.Step); current != nil; {
		var next func() (Tally, error)
		if ahead && !pause(l.Step+1) {
			next = l.start(l.Step + 1)
		}
		tally, err := current()
		if err != nil {
			return err
		}
		tally.Seconds, began = time.Since(began).Seconds(), time.Now()
		l.Step, l.Seconds = l.Step+1, l.Seconds+tally.Seconds
		l.Recent.Add(tally)
		if err := observer.Stepped(tally); err != nil {
			return err
		}
		if current = next; current == nil && !pause(l.Step) {
			current = l.start(l.Step)
		}
	}
	return nil
}

func (l *Loop) batch(step int) []int {
	perEpoch := l.StepsPerEpoch()
	first := step % perEpoch * l.BatchExamples
	if first == 0 || l.examples == nil {
		l.examples = order(l.Shares, l.Seed, step/perEpoch)
	}
	batch := make([]int, min(l.BatchExamples, len(l.examples)-first))
	for i := range batch {
		batch[i] = int(l.examples[first+i])
	}
	return batch
}

// varied is the batch that follows the given number of steps, with the task that numbers it.
func (l *Loop) varied(step int) (Task, []int, error) {
	batch := l.batch(step)
	if l.Vary == nil {
		return l.Task, batch, nil
	}
	const ownStreams = 1 << 63 // apart from those of the order and of dropout
	task, err := l.Vary(batch, rand.New(rand.NewPCG(l.Seed, ownStreams+uint64(step))))
	return task, upTo(len(batch)), err
}

func failed(err error) func() (Tally, error) { return func() (Tally, error) { return Tally{}, err } }

// start starts the update that follows the given number of steps.
func (l *Loop) start(step int) (wait func() (Tally, error)) {
	lesson := func(thread, part, predicted int) tensor.Lesson {
		return tensor.Lesson{Gradients: l.adam.Gradients[thread], LossWeight: 1 / float32(predicted), Smoothing: l.LabelSmoothing,
			RDrop: l.RDrop, Recompute: l.Recompute, Seed: [2]uint64{l.Seed, uint64(step+1)<<24 + uint64(part)}}
	}
	task, batch, err := l.varied(step)
	if err != nil {
		return failed(err)
	}
	partPieces := l.Part()
	planned := partPieces
	measured, err := measurement{task, l.Parameters.Backend(), lesson, l.adam.Forget}.start(batch, &partPieces)
	if err != nil {
		return failed(err)
	}
	if partPieces < planned {
		l.FittingPart = partPieces
	}
	updated := l.adam.Update(step+1, l.rateAt(step+1), l.ClipNorm)
	if err := l.updateAverage(step + 1); err != nil {
		return failed(err)
	}
	return func() (Tally, error) {
		tally, err := measured()
		if err != nil {
			return tally, err
		}
		if !tally.Finite() {
			return tally, fmt.Errorf("the training loss is %w", tensor.ErrNotFinite)
		}
		return tally, updated()
	}
}
