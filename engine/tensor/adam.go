package tensor

import (
	"errors"
	"fmt"
	"math"
	"slices"

	lib "github.com/sugarme/gotch/libtch"
)

// ErrNotFinite says that a loss or a gradient was NaN or infinite.
var ErrNotFinite = errors.New("NaN or infinite")

// Adam is the optimiser of Kingma and Ba. Its constants start as PyTorch's.
type Adam struct {
	Beta2, WeightDecay float64   // the decay is decoupled, as in AdamW
	Gradients          []*Buffer // one for each of the backend's threads
	Mean, Variance     *Buffer
	set                *Parameters
}

// adamStep is one update's constants, with the bias corrections folded into Rate and Epsilon.
type adamStep struct{ GradientScale, Beta1, Beta2, Rate, Epsilon, Shrink float64 }

// NewAdam returns an optimiser that the caller must Close.
func NewAdam(set *Parameters) (*Adam, error) {
	buffers := make([]*Buffer, 2+set.Backend().Threads)
	for i := range buffers {
		var err error
		if buffers[i], err = set.NewBuffer(); err != nil {
			closeAll(buffers[:i])
			return nil, err
		}
	}
	return &Adam{Beta2: 0.999, Mean: buffers[0], Variance: buffers[1], Gradients: buffers[2:], set: set}, nil
}

// Close frees the gradients and the moments.
func (a *Adam) Close() { closeAll(append(a.Gradients, a.Mean, a.Variance)) }

// Forget zeroes the gradients, in place of an update.
func (a *Adam) Forget() error {
	return a.set.Backend().Run(func(s *Scope) {
		for _, gradients := range a.Gradients {
			gradients.in(s).unary(lib.AtgZero_)
		}
	})
}

func closeAll(buffers []*Buffer) {
	for _, buffer := range buffers {
		buffer.Close()
	}
}

// Update starts the given step, counted from 1: it sums the gradients, clips their norm unless clipNorm is 0, moves
// the weights and zeroes the gradients. wait says how that went. With ErrNotFinite, the weights are as they were.
func (a *Adam) Update(step int, rate, clipNorm float64) (wait func() error) {
	const beta1, epsilon = 0.9, 1e-8
	correction1, correction2 := 1-math.Pow(beta1, float64(step)), math.Sqrt(1-math.Pow(a.Beta2, float64(step)))
	constants := adamStep{GradientScale: 1, Beta1: beta1, Beta2: a.Beta2,
		Rate: rate * correction2 / correction1, Epsilon: epsilon * correction2, Shrink: 1 - rate*a.WeightDecay}
	start := a.compute
	if a.set.Backend().operations() == (onGPU{}) {
		start = a.launch
	}
	a.set.version++
	var squares Later
	err := a.sparingFixed(func() (err error) {
		squares, err = start(constants, clipNorm)
		return err
	})
	return func() error {
		if err != nil {
			return err
		}
		sum, err := squares()
		if err == nil && !finite(sum) {
			return fmt.Errorf("the gradient is %w", ErrNotFinite)
		}
		return err
	}
}

// sparingFixed restores the fixed parameters after an update, whose weight decay shrinks the whole buffer.
func (a *Adam) sparingFixed(update func() error) error {
	if a.WeightDecay == 0 || !slices.ContainsFunc(a.set.All, func(p *Parameter) bool { return p.Fixed }) {
		return update()
	}
	return a.set.Backend().Run(func(s *Scope) {
		kept := map[*Parameter]Tensor{}
		for _, p := range a.set.All {
			if p.Fixed {
				kept[p] = s.Empty(p.Shape...)
				kept[p].Set(s.Frozen(p))
			}
		}
		check(update())
		for p, values := range kept {
			s.Frozen(p).Set(values)
		}
	})
}

func finite(value float64) bool { return math.Abs(value) < math.Inf(1) }

func (a *Adam) compute(step adamStep, clipNorm float64) (Later, error) {
	ops := a.set.Backend().operations()
	squares, err := ops.sumGradients(a)
	if err != nil || !finite(squares) {
		return now(squares), err
	}
	if clipNorm > 0 {
		step.GradientScale = min(1, clipNorm/(math.Sqrt(squares)+1e-6))
	}
	return now(squares), ops.update(a, step)
}
