package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/client"
	"anuvad/experiments/run"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write what a run has made for another program",
		Example: `  anuvad export csv vg-paper > curves.csv
  anuvad export tensorboard vg-tag-setups
  anuvad export svg vg-paper --output curves.svg
  anuvad export model mbart-text tuned-mbart`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(exportCSVCommand(), exportTensorBoardCommand(), exportSVGCommand(), exportModelCommand())
	return cmd
}

func exportModelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model RUN FOLDER",
		Short: "Write a tuned mBART so that transformers loads it",
		Long: "Write a run's best mBART to a new folder, with its tokeniser and its search settings, so that transformers loads it.\n" +
			"What LoRA has learnt is merged into the weights.",
		Example: `  anuvad export model mbart-text tuned-mbart
  anuvad export model mbart-tags --to ml tuned-mbart-ml`,
		Args:              arguments(2, 2, "name a run and a new folder"),
		ValidArgsFunction: completeOneRun,
	}
	from := cmd.Flags().String("from", "", "Language of the input, if the run learnt several")
	to := cmd.Flags().String("to", "", "Language to write, if the run learnt several")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var model client.Model
		if model.Run, model.Direction, err = run.Resolve(runsDir(cmd), args[0], *from, *to); err != nil {
			return err
		}
		wait := startWait(cmd, "writing the model")
		defer wait.end()
		if err := client.FetchForRun(cmd.Context(), model.Run, wait.downloads()); err != nil {
			return err
		}
		engine := client.New("cpu")
		defer engine.Close()
		err = engine.Export(cmd.Context(), model, args[1])
		if wait.end(); err != nil {
			return err
		}
		notef(cmd, "Wrote %s, %s, to %s", model.Run.Name, model.Direction, args[1])
		return nil
	}
	return cmd
}
