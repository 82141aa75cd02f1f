package tensor

import (
	"errors"
	"fmt"
	"math"
)

// ErrNotFinite says that a loss or a gradient was NaN or infinite.
var ErrNotFinite = errors.New("NaN or infinite")

// Adam is the optimiser of Kingma and Ba, with PyTorch's default constants.
type Adam struct {
	Gradients      []*Buffer // one for each of the backend's threads
	Mean, Variance *Buffer
	set            *Parameters
}

// adamStep is one update's constants, with the bias corrections folded into Rate and Epsilon.
type adamStep struct{ GradientScale, Beta1, Beta2, Rate, Epsilon float64 }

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
	return &Adam{Mean: buffers[0], Variance: buffers[1], Gradients: buffers[2:], set: set}, nil
}

// Close frees the gradients and the moments.
func (a *Adam) Close() { closeAll(append(a.Gradients, a.Mean, a.Variance)) }

func closeAll(buffers []*Buffer) {
	for _, buffer := range buffers {
		buffer.Close()
	}
}

// Update makes the given step, counted from 1: it sums the gradients, clips their norm unless clipNorm is 0, moves
// the weights and zeroes the gradients. With ErrNotFinite, the weights are as they were.
func (a *Adam) Update(step int, rate, clipNorm float64) error {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	ops := a.set.Backend().operations()
	squares, err := ops.sumGradients(a)
	if err != nil {
		return err
	}
	if math.IsNaN(squares) || math.IsInf(squares, 0) {
		return fmt.Errorf("the gradient is %w", ErrNotFinite)
	}
	scale := 1.0
	if clipNorm > 0 {
		scale = min(1, clipNorm/(math.Sqrt(squares)+1e-6))
	}
	correction1, correction2 := 1-math.Pow(beta1, float64(step)), math.Sqrt(1-math.Pow(beta2, float64(step)))
	a.set.version++
	return ops.update(a, adamStep{scale, beta1, beta2, rate * correction2 / correction1, epsilon * correction2})
}
