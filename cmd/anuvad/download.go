package main

import (
	"fmt"
	"strings"

	"anuvad/experiments/hub"
)

// downloads tells of downloads: a line for each file and, in place of what the wait says, a bar.
func (w *wait) downloads() hub.Options {
	current, otherwise := "", w.doing
	return hub.Options{Progress: func(file string, done, all int64) {
		if file != current {
			current = file
			w.line.say(fmt.Sprintf("Downloading %s (%s)", file, formatBytes(all)))
		}
		if done == all {
			w.now(otherwise)
		} else {
			w.now(fmt.Sprintf("%s  %s of %s", progressBar(done, all), formatBytes(done), formatBytes(all)))
		}
	}}
}

func progressBar(done, all int64) string {
	const width = 30
	share := float64(done) / float64(max(all, 1))
	filled := int(share * width)
	return fmt.Sprintf("%s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", width-filled), int(100*share))
}

func formatBytes(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}
