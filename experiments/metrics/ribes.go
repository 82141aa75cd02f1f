package metrics

import (
	"math"
	"slices"
)

// The exponents on unigram precision and on the brevity penalty.
const (
	ribesAlpha = 0.25
	ribesBeta  = 0.10
)

// measureRIBES fills in the best score against any reference, and a 1 to count the sentence by.
// A sentence whose references are all empty is left out of the mean.
func measureRIBES(w *workspace, row []float64, output string, references []string) error {
	w.output = w.number(w.output, w.split(output))
	for _, reference := range references {
		w.reference = w.number(w.reference, w.split(reference))
		if err := checkAlignable(w.output, w.reference); err != nil {
			return err
		}
		if len(w.reference) > 0 {
			row[0], row[1] = max(row[0], sentenceRIBES(w.output, w.reference)), 1
		}
	}
	return nil
}

func scoreRIBES(sums []float64) float64 { return sums[0] / max(sums[1], 1) }

func sentenceRIBES(output, reference []int32) float64 {
	positions := referencePositions(output, reference)
	n := len(positions)
	var inOrder float64 // the share of pairs in the reference's order: Kendall's tau, normalised
	switch {
	case n == 1 && len(reference) == 1:
		inOrder = 1
	case n < 2:
		return 0
	default:
		for i, position := range positions {
			for _, later := range positions[i+1:] {
				if position < later {
					inOrder++
				}
			}
		}
		inOrder /= float64(n * (n - 1) / 2)
	}
	precision := float64(n) / float64(len(output))
	brevity := min(1, math.Exp(1-float64(len(reference))/float64(len(output))))
	return inOrder * math.Pow(precision, ribesAlpha) * math.Pow(brevity, ribesBeta)
}

// referencePositions places each output word in the reference by the shortest n-gram, ending or
// else starting with it, that occurs exactly once in both. A word that has none is left out.
func referencePositions(output, reference []int32) (positions []int) {
	endings := uniqueEndings(output, reference)
	startings := uniqueEndings(reversed(output), reversed(reference))
	for i, ending := range endings {
		starting := startings[len(output)-1-i]
		switch {
		case ending.words > 0 && (starting.words == 0 || ending.words <= starting.words):
			positions = append(positions, ending.position)
		case starting.words > 0:
			positions = append(positions, len(reference)-1-starting.position)
		}
	}
	return positions
}

func reversed(words []int32) []int32 {
	words = slices.Clone(words)
	slices.Reverse(words)
	return words
}

// anchor is an n-gram's length, 0 for none, and where it ends in the reference.
type anchor struct{ words, position int }

// uniqueEndings finds, for each output word, the shortest n-gram ending there that both sentences
// have once. It is one word longer than the best rival match, if the best match is that long.
func uniqueEndings(output, reference []int32) []anchor {
	anchors := make([]anchor, len(output))
	inReference, inOutput := make([]int, len(reference)+1), make([]int, len(output)+1)
	for i, word := range output {
		extendMatches(inReference, reference, word)
		extendMatches(inOutput, output, word)
		var longest anchor
		rival := 0
		for j, words := range inReference[1:] {
			rival = max(rival, min(words, longest.words))
			if words > longest.words {
				longest = anchor{words, j}
			}
		}
		for j, words := range inOutput[1:] {
			if j != i {
				rival = max(rival, words)
			}
		}
		if longest.words > rival {
			anchors[i] = anchor{rival + 1, longest.position}
		}
	}
	return anchors
}

// extendMatches keeps lengths[j+1] the length of the match that ends at words[j] and at next.
func extendMatches(lengths []int, words []int32, next int32) {
	for j, word := range slices.Backward(words) {
		lengths[j+1] = 0
		if word == next {
			lengths[j+1] = lengths[j] + 1
		}
	}
}
