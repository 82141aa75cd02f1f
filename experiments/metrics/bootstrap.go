package metrics

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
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
func (s Stats) Estimate() Estimate { return Estimates(s)[0] }

// Estimates is Estimate for several measurements of one corpus, which share the cost of drawing its resamples.
func Estimates(measured ...Stats) []Estimate {
	estimates, packed := make([]Estimate, len(measured)), make([]packedStats, len(measured))
	for m, s := range measured {
		estimates[m], packed[m] = Estimate{s.scorer.Metric, s.Score(), make([]float64, Resamples)}, pack(s)
	}
	// The draws must be made in order, and keep about three goroutines busy with the sums.
	const mostWorkers, sentencesPerWorker = 4, 2000
	sentences := measured[0].Len()
	draws, next := newDrawer(), 0
	var drawing sync.Mutex
	draw := func(turns [together][]float64) (first int) {
		drawing.Lock()
		defer drawing.Unlock()
		for first = next; next < min(first+together, Resamples); next++ {
			draws.resample(turns[next-first])
		}
		return first
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, 1+sentences/sentencesPerWorker) {
		workers.Go(func() {
			var turns [together][]float64
			for r := range turns {
				turns[r] = make([]float64, sentences)
			}
			for first := draw(turns); first < Resamples; first = draw(turns) {
				for m, estimate := range estimates {
					for r, sums := range packed[m].sums(turns) {
						estimate.Resampled[first+r] = definitions[estimate.Metric].score(sums)
					}
				}
			}
		})
	}
	workers.Wait()
	return estimates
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
