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
	return hiddenCommand(schedule.QueueCommand, func(ctx context.Context, dir, device string) error {
		return schedule.RunQueue(ctx, dir, device, os.Stdout)
	})
}

// jobCommand is what Slurm runs.
func jobCommand() *cobra.Command { return hiddenCommand(schedule.JobCommand, schedule.RunJob) }

func hiddenCommand(name string, work func(ctx context.Context, dir, device string) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " DIR", Hidden: true, Args: cobra.ExactArgs(1)}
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
