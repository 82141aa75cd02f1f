package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui"
	"anuvad/tui/screen"
)

// addWorkbench makes the bare command open the workbench.
func addWorkbench(root *cobra.Command) {
	workbenchFlags(root)
	root.RunE = func(cmd *cobra.Command, _ []string) error { return openWorkbench(cmd, nil) }
}

// workbenchFlags are for every command that can open the workbench.
func workbenchFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("theme", "", strings.Join(themes.Names, ", ")+", or a TOML file (default $ANUVAD_THEME, else by the terminal's background)")
	flags.String("reading", "", "How Indic text shows: typeset, text or romanised (default $ANUVAD_READING, else the best that works)")
	flags.String("graphics", "", "How pictures are sent: sixel, kitty or blocks (default $ANUVAD_GRAPHICS, else detected)")
}

func workbenchOptions(cmd *cobra.Command) tui.Options {
	setting := func(name string) string {
		value, _ := cmd.Flags().GetString(name)
		return cmp.Or(value, os.Getenv("ANUVAD_"+strings.ToUpper(name)))
	}
	return tui.Options{RunsDir: runsDir(cmd), Theme: setting("theme"), Reading: setting("reading"), Graphics: setting("graphics")}
}

// openWorkbench opens the workbench on one of package screen's Open requests.
func openWorkbench(cmd *cobra.Command, start screen.Event) error {
	options := workbenchOptions(cmd)
	options.Start = start
	return tui.Run(options)
}

func watchCurves(cmd *cobra.Command, group run.Group) error {
	var curves screen.OpenCurves
	for _, entry := range group.Runs {
		curves.Runs = append(curves.Runs, entry.Dir)
	}
	return openWorkbench(cmd, curves)
}
