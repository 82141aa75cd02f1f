package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/schedule"
)

// jobFlags are the flags that train, resume and ensemble share.
type jobFlags struct {
	options schedule.Options
	sets    []string
	detach  bool
	asJSON  *bool
}

func addJobFlags(cmd *cobra.Command) *jobFlags {
	job := &jobFlags{asJSON: jsonFlag(cmd)}
	cmd.Flags().StringArrayVar(&job.sets, "set", nil, "Change a key of the recipe, as key=value; may be repeated")
	cmd.Flags().BoolVar(&job.detach, "detach", false, "Return once it has started")
	cmd.Flags().BoolVar(&job.options.Slurm, "slurm", false, "Submit each run to Slurm")
	cmd.Flags().StringArrayVar(&job.options.Sbatch, "sbatch", nil, "Pass one option on to sbatch; may be repeated")
	deviceFlag(cmd, &job.options.Device)
	return job
}

func deviceFlag(cmd *cobra.Command, device *string) {
	cmd.Flags().StringVar(device, "device", "auto", "Where to compute: auto, cpu, cuda or cuda:N")
}

func (job *jobFlags) launch(cmd *cobra.Command, name string, plan recipe.Plan) (run.Group, error) {
	defer startWait(cmd, "starting").end()
	return schedule.Train(cmd.Context(), runsDir(cmd), name, plan, job.options)
}

// resume goes on as the group was last started, but for the flags that were given.
func (job *jobFlags) resume(cmd *cobra.Command, group run.Group, sets []string) (schedule.Resumed, error) {
	options, err := schedule.LastOptions(group)
	if err != nil {
		return schedule.Resumed{}, err
	}
	if cmd.Flags().Changed("device") {
		options.Device = job.options.Device
	}
	if cmd.Flags().Changed("slurm") {
		options.Slurm = job.options.Slurm
	}
	if cmd.Flags().Changed("sbatch") || !options.Slurm {
		options.Sbatch = job.options.Sbatch
	}
	defer startWait(cmd, "checking the data").end()
	return schedule.Resume(cmd.Context(), group, sets, options)
}

// catchInterrupts is called before a job starts, so that an early Ctrl-C cannot leave it running unseen. A hang-up
// is not caught: it ends this process and not the job.
func catchInterrupts() <-chan os.Signal {
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	return interrupts
}

// attend follows a started job to its result, unless it was to be detached. The first interrupt stops the job, and
// the second only ends the wait for its checkpoint.
func (job *jobFlags) attend(cmd *cobra.Command, progress *progress, group run.Group, interrupts <-chan os.Signal) error {
	active := schedule.Refresh(group).Summary().State.Active()
	if active && job.detach && len(interrupts) == 0 {
		notef(cmd, "%s", goesOn(group))
		if *job.asJSON {
			return printResult(cmd, schedule.Refresh(group), true)
		}
		return printLines(cmd, group.Name)
	}
	if active && isTerminal(cmd.ErrOrStderr()) {
		notef(cmd, "Ctrl-C saves a checkpoint and stops. Closing the terminal does not.")
	}
	ctx, leave := context.WithCancel(cmd.Context())
	defer leave()
	go func(group run.Group) {
		<-interrupts
		progress.say("Stopping at a checkpoint. Ctrl-C again leaves it to do so alone.")
		if _, err := schedule.Stop(ctx, group); err != nil {
			progress.say(err.Error())
		}
		<-interrupts
		leave()
	}(group)
	group, err := schedule.Follow(ctx, group, progress.update)
	progress.show("")
	if err != nil {
		return exitError{code: exitInterrupted}
	}
	if err := printResult(cmd, group, *job.asJSON); err != nil {
		return err
	}
	return outcome(group)
}

// outcome is nil for a group that finished, and otherwise its exit status with what to do next.
func outcome(group run.Group) error {
	summary := group.Summary()
	resume := "anuvad resume " + shellWord(group.Name)
	switch {
	case summary.State == run.Finished:
		return nil
	case summary.State == run.Stopped || summary.State == run.New:
		return exitError{exitStopped, fmt.Errorf("%s stopped. To go on: %s", group.Name, resume)}
	case group.Experiment:
		return exitError{exitFailed, fmt.Errorf("%s did not finish: %s. To do what is missing: %s", group.Name, summary.Reason, resume)}
	}
	return exitError{exitFailed, fmt.Errorf("%s failed: %s\nIts log is %s. To go on: %s", group.Name, summary.Reason, group.Runs[0].LogPath(), resume)}
}

func goesOn(group run.Group) string {
	return fmt.Sprintf("%s goes on by itself. To watch: anuvad. To stop: anuvad stop %s", group.Name, shellWord(group.Name))
}
