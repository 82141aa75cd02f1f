package curvefile

import (
	"iter"
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

func tickAt(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 9, 64)}
}

// roundValues yields 1, 2, 5, 10, 20 and so on, from the first that is at least low.
func roundValues(low float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for power := math.Floor(math.Log10(low)); math.Abs(power) < 400; power++ {
			for _, multiple := range []float64{1, 2, 5} {
				if value := multiple * math.Pow10(int(power)); value >= low && !yield(value) {
					return
				}
			}
		}
	}
}

// roundTicks replaces plot's own, which may be as few and as odd as 5, 25 and 45.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 6
	for step := range roundValues((high - low) / most) {
		for i := range most + 1 {
			if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
				ticks = append(ticks, tickAt(value))
			}
		}
		break
	}
	return ticks
}

// logTicks labels more than the powers of ten, since a run seldom spans two.
func logTicks(low, high float64) (ticks []plot.Tick) {
	if high < 5*low {
		return roundTicks(low, high)
	} else if high > 1000*low {
		return plot.LogTicks{Prec: -1}.Ticks(low, high)
	}
	for value := range roundValues(low) {
		if value > high {
			break
		}
		ticks = append(ticks, tickAt(value))
	}
	return ticks
}
