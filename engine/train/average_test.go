package train

import (
	"testing"

	"anuvad/engine/checkpoint"
	. "anuvad/engine/tensor/tensortest"
)

// averager works out the average by itself, from the weights after each step.
type averager struct {
	*toy
	t                  *testing.T
	average, validated []float32
}

func (a *averager) Stepped(Tally) error {
	weights, share := Copy(a.t, a.loop.Parameters), max(1/float32(a.loop.AverageSteps), 9/float32(8+a.loop.Step))
	if a.average == nil {
		a.average = weights
	}
	for i, weight := range weights {
		a.average[i] += share * (weight - a.average[i])
	}
	return nil
}

func (a *averager) Validate() (float64, error) {
	a.validated = Copy(a.t, a.loop.Parameters)
	return float64(a.loop.Step), nil
}

func TestTheAverageIsValidatedAndKeptAndLeavesTrainingAlone(t *testing.T) {
	plain, settings := newToy(t, t.TempDir(), Reference, toySettings), toySettings
	plain.mustEnd(t, OutOfEpochs, 60)
	settings.AverageSteps = 4
	a := &averager{toy: newToy(t, t.TempDir(), Reference, settings), t: t}
	Must(t, a.loop.Open())
	defer a.loop.Close()
	_, err := a.loop.Run(a, nil)
	Must(t, err)
	Agree(t, "the weights that train", Copy(t, a.loop.Parameters), Copy(t, plain.loop.Parameters), 0)
	Agree(t, "the validated weights", a.validated, a.average, 1e-6)
	Must(t, checkpoint.LoadWeights(a.loop.BestPath, a.loop.Parameters))
	Agree(t, "the best checkpoint", Copy(t, a.loop.Parameters), a.validated, 0)
}
