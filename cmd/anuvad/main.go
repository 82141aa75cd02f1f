// Anuvad is a terminal workbench for English-Indic translation research.
package main

import (
	"cmp"
	"context"
	"os"

	"charm.land/fang/v2"
	"github.com/spf13/cobra"

	"anuvad/experiments/run"
)

func main() {
	err := fang.Execute(context.Background(), rootCommand(),
		fang.WithVersion(run.ProgramVersion()), fang.WithErrorHandler(printError))
	os.Exit(exitCode(err))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "anuvad",
		Short: "Train, watch, compare and try translation models, all in a terminal",
		Long:  "Train, watch, compare and try translation models, all in a terminal.\nWith no command, it opens the workbench.",
		Example: `  anuvad demo
  anuvad train vg-paper --data hindi-visual-genome --detach
  anuvad`,
	}
	root.PersistentFlags().String("runs", "", "Folder of runs (default $ANUVAD_RUNS, else ./runs)")
	root.AddCommand(
		demoCommand(),
		trainCommand(),
		stopCommand(),
		resumeCommand(),
		ensembleCommand(),
		evaluateCommand(),
		translateCommand(),
		captionCommand(),
		tagCommand(),
		doctorCommand(),
		queueCommand(),
		jobCommand(),
		dataCommand(),
		initCommand(),
		runsCommand(),
		scoreCommand(),
		compareCommand(),
		tableCommand(),
		exportCommand(),
	)
	addWorkbench(root)
	addCompletion(root)
	return root
}

// runsDir is the folder where runs live.
func runsDir(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("runs").Value.String(), os.Getenv("ANUVAD_RUNS"), "runs")
}
