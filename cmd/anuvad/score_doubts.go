package main

import (
	"fmt"
	"strings"

	"anuvad/experiments/indic"
)

// doubtsAbout words the signs that a wrong file was named, which has the right number of lines and so gets a score:
// a whole table, or the source for the reference. The last file is the output.
func doubtsAbout(paths []string, files [][]string) (doubts []string) {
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
		case script != written && script != "" && written != "":
			doubts = append(doubts, fmt.Sprintf("%s is in %s script and the output in %s: check that it is the reference.", paths[i], script, written))
		}
	}
	return doubts
}
