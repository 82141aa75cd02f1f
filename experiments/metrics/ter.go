package metrics

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Tercom's limits on the search for shifts, and sacreBLEU's on the number tried in one sentence.
const (
	maxShiftWords    = 10
	maxShiftDistance = 50
	maxShiftsTried   = 1000
)

// measureTER fills in the fewest edits to any reference, and the references' mean length.
func measureTER(w *workspace, row []float64, output string, references []string) error {
	w.output = w.number(w.output, w.fields(lower(output)))
	fewest, words := math.MaxInt, 0
	for _, reference := range references {
		w.reference = w.number(w.reference, w.fields(lower(reference)))
		if err := checkAlignable(w.output, w.reference); err != nil {
			return err
		}
		fewest = min(fewest, w.editor.edits(w.output, w.reference))
		words += len(w.reference)
	}
	row[0], row[1] = float64(fewest), float64(words)/float64(len(references))
	return nil
}

// lower follows Unicode's full mapping, which differs from the simple one for two letters only.
func lower(line string) string {
	if strings.Contains(line, "Σ") || strings.Contains(line, "İ") {
		return cases.Lower(language.Und).String(line)
	}
	return strings.ToLower(line)
}

func scoreTER(sums []float64) float64 {
	edits, words := sums[0], sums[1]
	if words == 0 {
		return 100 * min(edits, 1)
	}
	return 100 * (edits / words)
}

// editor counts the edits from an output to a reference, moving a phrase being one edit.
type editor struct {
	editTable
	current, shifted []int32
	tried            int
}

// shift moves length words from start to before the word at target.
type shift struct{ gain, length, start, target int }

// beats orders shifts as Tercom does: by gain, then the longest, then the earliest.
func (s shift) beats(other shift) bool {
	return slices.Compare(
		[]int{s.gain, s.length, -s.start, -s.target},
		[]int{other.gain, other.length, -other.start, -other.target}) > 0
}

// apply writes the shifted words into a buffer. Those before the lesser of start and target stay put.
func (s shift) apply(into, words []int32) []int32 {
	end := s.start + s.length
	at := s.target
	if s.target > end {
		at -= s.length
	}
	into = append(append(into[:0], words[:s.start]...), words[end:]...)
	return slices.Insert(into, min(at, len(into)), words[s.start:end]...)
}

// edits takes the best shift again and again, while one brings the output closer.
func (e *editor) edits(output, reference []int32) int {
	if len(output) == 0 || len(reference) == 0 {
		return len(output) + len(reference)
	}
	e.current, e.tried = append(e.current[:0], output...), 0
	for shifts := 0; ; shifts++ {
		cost := e.align(e.current, reference)
		best := e.bestShift(cost)
		if best.gain <= 0 || e.tried >= maxShiftsTried {
			return shifts + cost
		}
		e.current, e.shifted = best.apply(e.shifted, e.current), e.current
	}
}

// bestShift tries each phrase that the reference has elsewhere and that is wrong in both places.
func (e *editor) bestShift(cost int) (best shift) {
	output, reference := e.current, e.reference
	for start := range output {
		for match := max(0, start-maxShiftDistance); match < min(len(reference), start+maxShiftDistance+1); match++ {
			var outputWrong, referenceWrong bool
			for n := 0; n < min(maxShiftWords, len(output)-start, len(reference)-match) && output[start+n] == reference[match+n]; n++ {
				outputWrong = outputWrong || e.outputWrong[start+n]
				referenceWrong = referenceWrong || e.referenceWrong[match+n]
				withinItself := start < e.reached[match+1] && e.reached[match+1] <= start+n+1
				if !outputWrong || !referenceWrong || withinItself {
					continue
				}
				best = e.tryTargets(best, cost, start, e.reached[match:match+n+2])
				if e.tried >= maxShiftsTried {
					return best
				}
			}
		}
	}
	return best
}

// tryTargets moves a phrase to each place aligned with its match, which has one more than its words.
func (e *editor) tryTargets(best shift, cost, start int, targets []int) shift {
	for i, target := range targets {
		if i > 0 && target == targets[i-1] {
			continue
		}
		candidate := shift{length: len(targets) - 1, start: start, target: target}
		e.shifted = candidate.apply(e.shifted, e.current)
		candidate.gain = cost - e.costFrom(e.shifted, min(start, target))
		e.tried++
		if candidate.beats(best) {
			best = candidate
		}
	}
	return best
}
