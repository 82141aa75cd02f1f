package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestALogGetsOneLineForEachDownload(t *testing.T) {
	var log strings.Builder
	cmd := &cobra.Command{}
	cmd.SetErr(&log)
	wait := startWait(cmd, "starting")
	options := wait.downloads()
	options.Progress("a/empty", 0, 0)
	for _, bytes := range []int64{0, 1e6, 25e5} {
		options.Progress("a/weights", bytes, 25e5)
	}
	if wait.end(); log.String() != "Downloading a/empty (0.0 kB)\nDownloading a/weights (2.5 MB)\n" {
		t.Errorf("got %q", &log)
	}
}
