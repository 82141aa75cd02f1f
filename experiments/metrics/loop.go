package metrics

import (
	"slices"
	"unicode"
)

// A loop is the same text at least loopTurns times running, over at least loopSpan characters. The
// doubled words of Indic languages and a "very very very" fall short of that.
const (
	loopTurns = 3
	loopSpan  = 18
)

// Loops reports whether output repeats itself as a stuck decoder does, in whole words or inside
// one, while none of its references does.
func Loops(output string, references ...string) bool {
	return repeats(output) && !slices.ContainsFunc(references, repeats)
}

// CountLoops is how many of outputs loop. Each set of references has one line per output.
func CountLoops(outputs []string, references ...[]string) (count int) {
	lines := make([]string, len(references))
	for i, output := range outputs {
		for r, set := range references {
			lines[r] = set[i]
		}
		if Loops(output, lines...) {
			count++
		}
	}
	return count
}

func repeats(line string) bool {
	text := append([]rune(line), ' ') // so that the last turn of a phrase ends like the others
	for period := 1; period*loopTurns <= len(text); period++ {
		// A loop is a run of this many characters that each come again a period later, so probing at
		// that stride cannot miss one.
		need := max(period*loopTurns, loopSpan) - period
		recurs := func(i int) bool { return i >= 0 && i+period < len(text) && text[i] == text[i+period] }
		for probe := need - 1; probe+period < len(text); probe += need {
			if !recurs(probe) {
				continue
			}
			start, end := probe, probe
			for recurs(start - 1) {
				start--
			}
			for recurs(end) {
				end++
			}
			if end-start >= need {
				// Without letters it may be a rule of dots or a large number, so it must go on for longer.
				if slices.ContainsFunc(text[start:start+period], unicode.IsLetter) || end-start >= 3*loopSpan {
					return true
				}
			}
			probe = end
		}
	}
	return false
}
