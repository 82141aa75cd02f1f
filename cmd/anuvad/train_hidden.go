package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"anuvad/experiments/schedule"
)

// queueCommand is the detached process that train and resume leave behind.
func queueCommand() *cobra.Command {
	return hiddenCommand(schedule.QueueCommand, "Start an experiment's runs in turn; train and resume do this for you", func(ctx context.Context, dir, device string) error {
		return schedule.RunQueue(ctx, dir, device, os.Stdout)
	})
}

// jobCommand is what Slurm runs.
func jobCommand() *cobra.Command {
	return hiddenCommand(schedule.JobCommand, "Train one run on a Slurm node; train --slurm does this for you", schedule.RunJob)
}

func hiddenCommand(name, short string, work func(ctx context.Context, dir, device string) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " DIR", Short: short, Hidden: true, Args: cobra.ExactArgs(1)}
	var device string
	deviceFlag(cmd, &device)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Whoever waits for this process to be ready may have hung up.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		return work(ctx, args[0], device)
	}
	return cmd
}
