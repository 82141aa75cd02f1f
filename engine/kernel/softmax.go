//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"math"
	"simd/archsimd"
	"slices"
)

// exponentiate replaces a row of any length by exp(row - its maximum), and returns their sum and the log of the
// softmax's denominator.
func exponentiate(row []float32) (sum, logDenominator float32) {
	body := row[:len(row)/Lanes*Lanes]
	var tail, lanes [Lanes]float32
	splat(negativeInfinity).StoreArray(&tail)
	copy(tail[:], row[len(body):])
	maxLanes(body, load(tail[:], 0)).StoreArray(&lanes)
	archsimd.ClearAVXUpperBits()
	highest := slices.Max(lanes[:])
	shift := splat(highest)
	sum = total(expLanes(body, shift).Add(expLanes(tail[:], shift)))
	archsimd.ClearAVXUpperBits()
	copy(row[len(body):], tail[:])
	return sum, highest + float32(math.Log(float64(sum)))
}

// CrossEntropy returns the negative log-probability of target under a row of logits of any length, and replaces the
// row by weight times the gradient of that loss with smoothed labels.
func CrossEntropy(logits []float32, target int, weight, smoothing float32) float32 {
	chosen := logits[target]
	sum, logDenominator := exponentiate(logits)
	factor, body := weight/sum, len(logits)/Lanes*Lanes
	spread := -weight * smoothing / float32(len(logits))
	factors, spreads := splat(factor), splat(spread)
	for i := 0; i < body; i += Lanes {
		load(logits, i).MulAdd(factors, spreads).StoreArray(at(logits, i))
	}
	archsimd.ClearAVXUpperBits()
	for i := body; i < len(logits); i++ {
		logits[i] = logits[i]*factor + spread
	}
	logits[target] -= weight * (1 - smoothing)
	return logDenominator - chosen
}

// Likeliest fills ids and logProbabilities with the best entries of a row of logits that are not banned, best first.
// Places left over get a log-probability of minus infinity. Unless scored, it gives their logits. The row is overwritten.
func Likeliest(logits []float32, banned []bool, ids []int32, logProbabilities []float32, scored bool) {
	best, last := logProbabilities[:len(ids)], len(ids)-1
	for i := range best {
		ids[i], best[i] = 0, negativeInfinity
	}
	for start := 0; start < len(logits); start += Lanes {
		start = skipBelow(logits, start, best[last])
		for id := start; id < min(start+Lanes, len(logits)); id++ {
			if logits[id] > best[last] && !banned[id] {
				place := last
				for ; place > 0 && logits[id] > best[place-1]; place-- {
					ids[place], best[place] = ids[place-1], best[place-1]
				}
				ids[place], best[place] = int32(id), logits[id]
			}
		}
	}
	if !scored {
		return
	}
	_, logDenominator := exponentiate(logits)
	for i := range best {
		best[i] -= logDenominator
	}
}

// skipBelow returns where the first vector from start on with a value above floor begins, or else the row's tail.
func skipBelow(row []float32, start int, floor float32) int {
	floors := splat(floor)
	for start+4*Lanes <= len(row) && maxOfFour(row, start).Greater(floors).ToInt32x8().IsZero() {
		start += 4 * Lanes
	}
	for start+Lanes <= len(row) && load(row, start).Greater(floors).ToInt32x8().IsZero() {
		start += Lanes
	}
	archsimd.ClearAVXUpperBits()
	return start
}
