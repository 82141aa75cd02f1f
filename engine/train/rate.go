package train

import "math"

// Decay is how the learning rate falls after its warm-up.
type Decay string

// The decays. Any other keeps the rate constant.
const (
	InverseSqrt Decay = "inverse_sqrt" // as in Vaswani et al. (2017)
	Linear      Decay = "linear"       // to zero, one step after the last
)

// Rate is the learning rate of the next step.
func (l *Loop) Rate() float64 { return l.rateAt(l.Step + 1) }

// rateAt counts steps from 1.
func (l *Loop) rateAt(step int) float64 {
	share := 1.0
	switch last := l.lastStep(); {
	case step < l.WarmupSteps:
		share = float64(step) / float64(l.WarmupSteps)
	case l.Decay == InverseSqrt:
		share = math.Sqrt(float64(l.WarmupSteps) / float64(step))
	case l.Decay == Linear:
		share = max(0, float64(last+1-step)) / float64(max(1, last+1-max(l.WarmupSteps, 1)))
	}
	return l.LearningRate * share * math.Pow(1-l.RateCut, float64(l.Misses))
}

func (l *Loop) lastStep() int {
	byEpochs := l.MaxEpochs * l.StepsPerEpoch()
	if byEpochs == 0 || l.MaxSteps > 0 && l.MaxSteps < byEpochs {
		return l.MaxSteps
	}
	return byEpochs
}
