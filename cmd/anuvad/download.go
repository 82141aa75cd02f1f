package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/hub"
)

// downloadProgress tells of downloads on standard error: a line for each file and, in a terminal, a bar under it.
// Call done once the fetching is over, before printing anything else.
func downloadProgress(cmd *cobra.Command) (options hub.Options, done func()) {
	line, current := &statusLine{cmd: cmd}, ""
	options.Progress = func(file string, done, all int64) {
		if file != current {
			current = file
			line.say(fmt.Sprintf("Downloading %s (%s)", file, formatBytes(all)))
		}
		line.show(fmt.Sprintf("%s  %s of %s", progressBar(done, all), formatBytes(done), formatBytes(all)))
	}
	return options, func() { line.show("") }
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
