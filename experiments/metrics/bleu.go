package metrics

import "math"

const (
	bleuOrders = 4
	// A row is the output's length, the reference's, the matches by order, then the totals by order.
	bleuWidth = 2 + 2*bleuOrders
)

func measureBLEU(w *workspace, row []float64, output string, references []string) error {
	w.output = w.number(w.output, w.split(output))
	w.ngrams.load(w.output, bleuOrders)
	length, closest := len(w.output), math.MaxInt32
	for _, reference := range references {
		w.reference = w.number(w.reference, w.split(reference))
		_, fresh := w.ngrams.match(w.reference)
		for order := range bleuOrders {
			row[2+order] += float64(fresh[order])
		}
		gap, least := distance(len(w.reference), length), distance(closest, length)
		if gap < least || gap == least && len(w.reference) < closest {
			closest = len(w.reference)
		}
	}
	row[0], row[1] = float64(length), float64(closest)
	for order := range bleuOrders {
		row[2+bleuOrders+order] = ngramCount(length, order)
	}
	return nil
}

func distance(a, b int) int { return max(a-b, b-a) }

// BLEUParts is what a BLEU score is made of. Lengths are in the tokeniser's words.
type BLEUParts struct {
	OutputLength    int             `json:"output_length"`
	ReferenceLength int             `json:"reference_length"` // of the reference closest to each output
	Matches         [bleuOrders]int `json:"matches"`
	Totals          [bleuOrders]int `json:"totals"`
}

func bleuParts(sums []float64) BLEUParts {
	parts := BLEUParts{OutputLength: int(sums[0]), ReferenceLength: int(sums[1])}
	for order := range bleuOrders {
		parts.Matches[order] = int(sums[2+order])
		parts.Totals[order] = int(sums[2+bleuOrders+order])
	}
	return parts
}

// LengthRatio is the output's length over the reference's, or 0 if the references are empty.
func (p BLEUParts) LengthRatio() float64 {
	if p.ReferenceLength == 0 {
		return 0
	}
	return float64(p.OutputLength) / float64(p.ReferenceLength)
}

// BrevityPenalty is the factor, at most 1, that BLEU charges for an output shorter than the reference.
func (p BLEUParts) BrevityPenalty() float64 {
	if p.OutputLength >= p.ReferenceLength {
		return 1
	}
	return math.Exp(1 - float64(p.ReferenceLength)/float64(p.OutputLength))
}

// Precisions are percentages by order. As in NIST's mteval, the first order without a match counts
// half of one, the next a quarter, and so on.
func (p BLEUParts) Precisions() (precisions [bleuOrders]float64) {
	if p.Matches[0] == 0 {
		return precisions
	}
	smoothed := 1.0
	for order, total := range p.Totals {
		matches := float64(p.Matches[order])
		if matches == 0 {
			smoothed /= 2
			matches = smoothed
		}
		if total > 0 {
			precisions[order] = 100 * matches / float64(total)
		}
	}
	return precisions
}

func (p BLEUParts) score(skipAbsentOrders bool) float64 {
	var logSum, orders float64
	for order, precision := range p.Precisions() {
		if skipAbsentOrders && order > 0 && p.Totals[order] == 0 {
			break
		}
		logSum += math.Log(precision)
		orders++
	}
	return p.BrevityPenalty() * math.Exp(logSum/orders)
}

func corpusBLEU(sums []float64) float64 { return bleuParts(sums).score(false) }
