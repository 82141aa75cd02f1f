package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/client"
	"anuvad/experiments/run"
)

// modelFlags are the flags that translate, evaluate and caption share.
type modelFlags struct {
	from, to, device string
	beam, batch      int
}

func addModelFlags(cmd *cobra.Command) *modelFlags {
	var flags modelFlags
	cmd.Flags().StringVar(&flags.to, "to", "", "Language to write, if the run learnt several")
	cmd.Flags().IntVar(&flags.beam, "beam", 0, "Width of the beam; 1 is greedy (default the recipe's)")
	deviceFlag(cmd, &flags.device)
	return &flags
}

// addSentenceFlags adds the model's flags, and those that only a command that reads sentences needs.
func addSentenceFlags(cmd *cobra.Command) *modelFlags {
	flags := addModelFlags(cmd)
	cmd.Flags().StringVar(&flags.from, "from", "", "Language of the input, if the run learnt several")
	cmd.Flags().IntVar(&flags.batch, "batch", 0, "Sentences to search at once (default the engine's choice)")
	return flags
}

func (f *modelFlags) open(cmd *cobra.Command, name string) (*client.Client, client.Model, error) {
	model := client.Model{Beam: f.beam, Batch: f.batch}
	device, err := client.ParseDevice(f.device)
	if err != nil {
		return nil, model, err
	}
	if model.Run, model.Direction, err = run.Resolve(runsDir(cmd), name, f.from, f.to); err != nil {
		return nil, model, err
	}
	wait := startWait(cmd, "starting")
	defer wait.end()
	if err := device.Check(cmd.Context()); err != nil {
		return nil, model, err
	}
	return client.New(f.device), model, client.FetchForRun(cmd.Context(), model.Run, wait.downloads())
}

func noteUnfinished(cmd *cobra.Command, unfinished, all int) {
	if unfinished > 0 {
		notef(cmd, "%d of %s ran into the length limit, decode.max_pieces.", unfinished, counted(all, "output"))
	}
}
