package analysis

import (
	"fmt"
	"strings"

	"anuvad/experiments/indic"
)

// Doubts words the signs that a wrong file was named, which has the right number of lines and so gets a score:
// a whole table, or the source for the reference. The last file is the output.
func Doubts(paths []string, files [][]string) (doubts []string) {
	last := len(files) - 1
	written := indic.MainScript(strings.Join(files[last], ""))
	for i, lines := range files {
		tabbed := 0
		for _, line := range lines {
			if strings.Contains(strings.TrimSpace(line), "\t") {
				tabbed++
			}
		}
		switch script := indic.MainScript(strings.Join(lines, "")); {
		case 2*tabbed > len(lines):
			doubts = append(doubts, fmt.Sprintf("%s looks like a table, and whole lines are scored: take the translations out of it with cut -f.", paths[i]))
		case script == "" && written != "":
			doubts = append(doubts, paths[i]+" has no letters: if they have become ???, export it again as CSV UTF-8.")
		case script != written && written != "":
			doubts = append(doubts, fmt.Sprintf("%s is in %s script and the output in %s: check that it is the reference.", paths[i], script, written))
		}
	}
	return doubts
}

func (c *Comparison) noteDoubts(reference string, in *inputs) {
	const sample = 200
	for s, system := range c.Systems {
		if in.runs[s] != nil {
			continue
		}
		for _, doubt := range Doubts([]string{reference, system.outputPath}, [][]string{c.references[0].lines(sample), system.output.lines(sample)}) {
			c.notice(doubt)
		}
	}
}
