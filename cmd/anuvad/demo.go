package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/recipe"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Open the workbench on a model that trains on generated scenes",
		Long: "Train a small English to Hindi, Bengali and Malayalam model on the built-in generated scenes, and open the\n" +
			"workbench on its live curves. It needs no data. Running it again rejoins the same run.",
		Example: "  anuvad demo\n  anuvad demo --device cpu",
		Args:    cobra.NoArgs,
	}
	job := &jobFlags{asJSON: new(bool)}
	deviceFlag(cmd, &job.options.Device)
	workbenchFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		plan, err := recipe.Expand(recipe.Request{Recipe: "scenes"})
		if err != nil {
			return err
		}
		return trainAndWatch(cmd, "", plan, job)
	}
	return cmd
}
