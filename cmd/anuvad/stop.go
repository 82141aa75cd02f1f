package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/run"
	"anuvad/experiments/schedule"
)

func stopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stop RUN",
		Short: "Checkpoint and stop a run or an experiment",
		Long: "Checkpoint and stop a run or an experiment, from any host that sees its folder, and wait until it has.\n" +
			"Runs that are still queued, here or in Slurm, are withdrawn.",
		Example: `  anuvad stop vg-paper
  anuvad stop tag-setups --detach`,
		Args:              oneArgument("name a run or an experiment"),
		ValidArgsFunction: completeOneRun,
	}
	detach := cmd.Flags().Bool("detach", false, "Ask it to stop, and do not wait")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		group, err := run.Find(runsDir(cmd), args[0])
		if err != nil {
			return err
		}
		asked, err := schedule.Stop(cmd.Context(), group)
		if err != nil {
			return err
		}
		if !*detach {
			line := statusLine{cmd: cmd}
			_, err = schedule.Follow(cmd.Context(), group, func(run.Group) { line.show("saving a checkpoint") })
			if line.show(""); err != nil {
				return err
			}
		}
		group = schedule.Refresh(group)
		switch state := group.Summary().State; {
		case *asJSON:
			return printResult(cmd, group, true)
		case asked == 0:
			notef(cmd, "Nothing to stop: %s is %s.", group.Name, state)
		case state.Active():
			notef(cmd, "%s will stop once it has saved a checkpoint.", group.Name)
		case state == run.Finished:
			notef(cmd, "%s finished before it could stop.", group.Name)
		default:
			notef(cmd, "%s has stopped. To go on: anuvad resume %s", group.Name, shellWord(group.Name))
		}
		return nil
	}
	return cmd
}
