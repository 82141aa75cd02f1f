package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/run"
)

func resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Do what is missing of a run or an experiment",
		Long: "Do what is missing of a run or an experiment, from the latest checkpoints, and follow it.\n" +
			"It goes on as it was started, with the same device and Slurm options, unless flags say otherwise.",
		Example: `  anuvad resume vg-paper
  anuvad resume vg-paper --set train.patience=10 --detach
  anuvad resume tag-setups --sbatch=--time=24:00:00`,
		Args:              oneArgument("name a run or an experiment"),
		ValidArgsFunction: completeOneRun,
	}
	job := addJobFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		group, err := run.Find(runsDir(cmd), args[0])
		if err != nil {
			return err
		}
		interrupts, progress := catchInterrupts(), newProgress(cmd, group)
		resumed, err := job.resume(cmd, group, job.sets)
		if err != nil {
			return err
		}
		for _, entry := range group.Runs {
			for _, change := range resumed.Changes[entry.Name] {
				notef(cmd, "%s: %s goes from %s to %s", entry.Name, change.Key, change.A, change.B)
			}
		}
		switch {
		case resumed.Started == 0:
			notef(cmd, "Nothing to start: %s is %s.", group.Name, group.Summary().State)
		case group.Experiment:
			notef(cmd, "Resuming %d of the %d runs of %s", resumed.Started, len(group.Runs), group.Name)
		default:
			notef(cmd, "Resuming %s", group.Name)
		}
		return job.attend(cmd, progress, group, interrupts)
	}
	return cmd
}
