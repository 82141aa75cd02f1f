// Package metrics scores translations against references. BLEU, chrF, chrF++, TER and the paired
// bootstrap equal sacreBLEU 2.6 with its default settings; RIBES equals NTT's scorer.
//
// A Scorer measures each sentence once. The Stats that it returns give the score of the corpus, of
// one sentence, of any subset and of the bootstrap's resamples without reading the text again.
package metrics

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Metric names a way to score, as it is written in flags and JSON.
type Metric string

// The metrics. RIBES runs from 0 to 1, as WAT reports it; the others are percentages.
const (
	BLEU         Metric = "bleu"
	ChrF         Metric = "chrf"
	ChrFPlusPlus Metric = "chrf++"
	TER          Metric = "ter"
	RIBES        Metric = "ribes"
)

// All lists the metrics in the order in which they are shown.
func All() []Metric { return []Metric{BLEU, ChrF, ChrFPlusPlus, TER, RIBES} }

// ParseMetric reads a metric's name in any letter case.
func ParseMetric(name string) (Metric, error) { return parseChoice("metric", name, All()) }

// ParseMetrics reads a list of names, in which "all" stands for every metric.
func ParseMetrics(names []string) ([]Metric, error) {
	var chosen []Metric
	for _, name := range names {
		if strings.EqualFold(name, "all") {
			chosen = append(chosen, All()...)
			continue
		}
		metric, err := ParseMetric(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, metric)
	}
	return chosen, nil
}

func parseChoice[T ~string](kind, name string, choices []T) (T, error) {
	if choice := T(strings.ToLower(name)); slices.Contains(choices, choice) {
		return choice, nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return "", fmt.Errorf("unknown %s %q: choose from %s", kind, name, strings.Join(names, ", "))
}

// definition is all that sets one metric apart from the others.
type definition struct {
	title     string
	signature string // its settings; {tok} stands for the tokeniser
	decimals  int
	width     int // statistics per sentence
	measure   func(w *workspace, row []float64, output string, references []string) error
	score     func(sums []float64) float64
}

// sacreBLEUVersion is the release whose numbers these are, and so the one that signatures name.
const sacreBLEUVersion = "version:2.6.0"

var definitions = map[Metric]definition{
	BLEU: {
		"BLEU", "case:mixed|eff:no|tok:{tok}|smooth:exp|" + sacreBLEUVersion,
		1, bleuWidth, measureBLEU, corpusBLEU,
	},
	ChrF: {
		"chrF", "case:mixed|eff:yes|nc:6|nw:0|space:no|" + sacreBLEUVersion,
		1, 3 * charOrders, measureChrF, scoreChrF,
	},
	ChrFPlusPlus: {
		"chrF++", "case:mixed|eff:yes|nc:6|nw:2|space:no|" + sacreBLEUVersion,
		1, 3 * (charOrders + wordOrders), measureChrF, scoreChrF,
	},
	TER: {
		"TER", "case:lc|tok:tercom|norm:no|punct:yes|asian:no|" + sacreBLEUVersion,
		1, 2, measureTER, scoreTER,
	},
	RIBES: {
		"RIBES", "case:mixed|tok:{tok}|alpha:0.25|beta:0.10",
		3, 2, measureRIBES, scoreRIBES,
	},
}

// Title is the metric's name as papers print it, such as "chrF++".
func (m Metric) Title() string { return definitions[m].title }

// Format prints a score to the precision at which the metric is usually reported.
func (m Metric) Format(score float64) string {
	return strconv.FormatFloat(score, 'f', definitions[m].decimals, 64)
}

// Gain is how much better score is than baseline: negative when it is worse. TER counts errors, so
// there lower is better.
func (m Metric) Gain(score, baseline float64) float64 {
	if m == TER {
		return baseline - score
	}
	return score - baseline
}
