package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

func ensembleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ensemble RUN...",
		Short: "Make a run that translates with several runs' models at once, and score it",
		Long: "Make a run that translates with several runs' models at once, and score it on the first one's splits. Nothing is trained.\n" +
			"The runs must share a vocabulary. An experiment of seeds stands for all of them. One run with a list in --set tries other searches.",
		Example: `  anuvad ensemble seeds --name together --set decode.beam=5
  anuvad ensemble vg-paper --name penalties --set decode.beam=5 --set decode.length_penalty=0.6,1,1.4`,
		Args:              arguments(1, many, "name the runs, or an experiment of seeds"),
		ValidArgsFunction: completeRuns,
	}
	name := cmd.Flags().String("name", "", "Name of the run (default ensemble, numbered if that is taken)")
	job := addJobFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		members, err := run.Members(runsDir(cmd), names)
		if err != nil {
			return err
		}
		plan, err := expand(cmd, recipe.Request{Members: members, Sets: job.sets})
		if err != nil {
			return err
		}
		return job.start(cmd, "Scoring", *name, plan)
	}
	return cmd
}
