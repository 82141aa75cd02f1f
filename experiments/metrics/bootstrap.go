package metrics

import (
	"fmt"
	"math"
	"slices"
)

const (
	// Resamples is the number of bootstrap resamples.
	Resamples = 1000
	// Alpha is the p-value under which a difference is called significant.
	Alpha = 0.05
)

// Estimate is a corpus score with its scores on the bootstrap's resamples. Every corpus of one
// length is resampled alike, so any two estimates of the same test set are paired.
type Estimate struct {
	Metric    Metric
	Score     float64
	Resampled []float64
}

// Estimate scores the corpus and its resamples.
func (s Stats) Estimate() Estimate {
	const together = 4 // resamples summed in one pass over the statistics; it divides Resamples
	n, score := s.Len(), definitions[s.scorer.Metric].score
	columns := make([]float64, len(s.values)) // width x sentences
	for i := range n {
		for k, value := range s.row(i) {
			columns[k*n+i] = value
		}
	}
	var turns, sums [together][]float64
	for r := range together {
		turns[r], sums[r] = make([]float64, n), make([]float64, s.width)
	}
	estimate := Estimate{s.scorer.Metric, s.Score(), make([]float64, 0, Resamples)}
	draws := newDrawer()
	for len(estimate.Resampled) < Resamples {
		for r := range together {
			draws.resample(turns[r])
		}
		for k := range s.width {
			sums[0][k], sums[1][k], sums[2][k], sums[3][k] = dot4(columns[k*n:(k+1)*n], turns[0], turns[1], turns[2], turns[3])
		}
		for r := range together {
			estimate.Resampled = append(estimate.Resampled, score(sums[r]))
		}
	}
	return estimate
}

func dot4(x, a, b, c, d []float64) (xa, xb, xc, xd float64) {
	a, b, c, d = a[:len(x)], b[:len(x)], c[:len(x)], d[:len(x)]
	for i, value := range x {
		xa += value * a[i]
		xb += value * b[i]
		xc += value * c[i]
		xd += value * d[i]
	}
	return xa, xb, xc, xd
}

// Mean averages estimates of one test set, such as a system's seeds, resample by resample.
func Mean(estimates []Estimate) Estimate {
	mean := Estimate{Resampled: make([]float64, Resamples)}
	n := float64(len(estimates))
	for _, estimate := range estimates {
		mean.Metric = estimate.Metric
		mean.Score += estimate.Score / n
		for i, score := range estimate.Resampled {
			mean.Resampled[i] += score / n
		}
	}
	return mean
}

// Interval bounds the middle 95% of the resampled scores.
func (e Estimate) Interval() (low, high float64) {
	sorted := slices.Sorted(slices.Values(e.Resampled))
	tail := len(sorted) / 40
	return sorted[tail], sorted[len(sorted)-1-tail]
}

// Verdict is what a paired test says of a system beside its baseline.
type Verdict string

// The verdicts. Identical is for the same text, where there is nothing to test.
const (
	Better         Verdict = "better"
	Worse          Verdict = "worse"
	NotSignificant Verdict = "not significant"
	Identical      Verdict = "identical"
)

// Comparison is the outcome of a paired bootstrap.
type Comparison struct {
	Verdict    Verdict `json:"verdict"`
	Difference float64 `json:"difference"` // the system's score minus the baseline's
	P          float64 `json:"p"`          // two-sided
	Wins       float64 `json:"wins"`       // the share of resamples in which the system is better
	Losses     float64 `json:"losses"`
}

// Compare tests system against baseline; sameText says whether their outputs are the same.
//
// The p-value is sacreBLEU's, but for equal scores. There sacreBLEU counts only resamples that
// exceed a difference of zero, and so gives a copy of the baseline p = 0.001; here p is 1.
func Compare(system, baseline Estimate, sameText bool) Comparison {
	if sameText {
		return Comparison{Verdict: Identical, P: 1}
	}
	result := Comparison{Verdict: NotSignificant, Difference: system.Score - baseline.Score, P: 1}
	n := float64(len(system.Resampled))
	gaps := make([]float64, len(system.Resampled))
	var meanGap, wins, losses, extreme float64
	for i, score := range system.Resampled {
		gain := system.Metric.Gain(score, baseline.Resampled[i])
		if gain > 0 {
			wins++
		} else if gain < 0 {
			losses++
		}
		gaps[i] = math.Abs(gain)
		meanGap += gaps[i] / n
	}
	result.Wins, result.Losses = wins/n, losses/n
	if result.Difference == 0 {
		return result
	}
	for _, gap := range gaps {
		if gap-meanGap > math.Abs(result.Difference) {
			extreme++
		}
	}
	result.P = (extreme + 1) / (n + 1)
	if result.P < Alpha {
		result.Verdict = Worse
		if system.Metric.Gain(system.Score, baseline.Score) > 0 {
			result.Verdict = Better
		}
	}
	return result
}

// String words the outcome, as in "better (p = 0.003)".
func (c Comparison) String() string {
	if c.Verdict == Identical {
		return string(Identical)
	}
	return fmt.Sprintf("%s (p = %.3f)", c.Verdict, c.P)
}
