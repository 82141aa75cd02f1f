package train

import "errors"

// updateAverage follows the given step, counted from 1. The average is exponential, over about AverageSteps. Early on it
// is over the last ninth of the steps, so that the first weights do not linger in it.
func (l *Loop) updateAverage(step int) error {
	if l.average == nil {
		return nil
	}
	return l.average.Approach(l.Parameters, max(1/float64(l.AverageSteps), 9/float64(8+step)))
}

// withAverage calls work while the average, if there is one, stands in for the weights.
func (l *Loop) withAverage(work func() error) error {
	if l.average == nil {
		return work()
	}
	if err := l.Parameters.Swap(l.average); err != nil {
		return err
	}
	return errors.Join(work(), l.Parameters.Swap(l.average))
}
