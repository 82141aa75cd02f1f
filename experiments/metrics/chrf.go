package metrics

import "strings"

const (
	charOrders = 6
	wordOrders = 2 // chrF++ only
	// recallWeight is beta squared: chrF2 counts recall twice as much as precision.
	recallWeight = 4
)

// measureChrF fills three counts per order (the output's n-grams, the reference's, the matches)
// from the reference that scores best. A row with room for word orders is chrF++.
func measureChrF(w *workspace, row []float64, output string, references []string) error {
	withWords := len(row) > 3*charOrders
	w.output = characters(w.output, output)
	w.charGrams.load(w.output, charOrders)
	outputChars := len(w.output)
	if withWords {
		w.output = w.number(w.output, w.chrFWords(output))
		w.ngrams.load(w.output, wordOrders)
	}

	var buffer [3 * (charOrders + wordOrders)]float64
	counts, best := buffer[:len(row)], -1.0
	for _, reference := range references {
		w.reference = characters(w.reference, reference)
		countOrders(counts, &w.charGrams, outputChars, w.reference)
		if withWords {
			w.reference = w.number(w.reference, w.chrFWords(reference))
			countOrders(counts[3*charOrders:], &w.ngrams, len(w.output), w.reference)
		}
		if score := scoreChrF(counts); score > best {
			best = score
			copy(row, counts)
		}
	}
	return nil
}

func countOrders(counts []float64, output *ngramTrie, outputLength int, reference []int32) {
	matches, _ := output.match(reference)
	for order := range output.orders {
		inOutput, inReference := ngramCount(outputLength, order), ngramCount(len(reference), order)
		if inReference == 0 {
			inOutput = 0 // an order that the reference is too short for costs no precision
		}
		counts[3*order], counts[3*order+1], counts[3*order+2] = inOutput, inReference, float64(matches[order])
	}
}

func characters(into []int32, line string) []int32 {
	into = into[:0]
	for _, r := range line {
		if !isSpace(r) {
			into = append(into, r)
		}
	}
	return into
}

// chrFWords splits one ASCII punctuation mark from each word: its last character, else its first.
func (s *splitter) chrFWords(line string) []string {
	s.words = s.words[:0]
	for word := range strings.FieldsFuncSeq(line, isSpace) {
		last := len(word) - 1
		switch {
		case last > 0 && isASCIIPunctuation(rune(word[last])):
			s.words = append(s.words, word[:last], word[last:])
		case last > 0 && isASCIIPunctuation(rune(word[0])):
			s.words = append(s.words, word[:1], word[1:])
		default:
			s.words = append(s.words, word)
		}
	}
	return s.words
}

func scoreChrF(sums []float64) float64 {
	var precision, recall, orders float64
	for i := 0; i < len(sums); i += 3 {
		if inOutput, inReference, matches := sums[i], sums[i+1], sums[i+2]; inOutput > 0 && inReference > 0 {
			precision += matches / inOutput
			recall += matches / inReference
			orders++
		}
	}
	if precision+recall == 0 {
		return 0
	}
	precision, recall = precision/orders, recall/orders
	return 100 * ((1 + recallWeight) * precision * recall / (recallWeight*precision + recall))
}
