// Command anuvad-engine is the program that links libtorch. anuvad starts it to train a run or to translate.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"anuvad/experiments/printable"
	"anuvad/experiments/run"
	"anuvad/experiments/worker"
)

const exitStopped = 3

func main() {
	root := &cobra.Command{Use: "anuvad-engine", Short: "anuvad's engine, which anuvad starts by itself",
		Version: run.ProgramVersion(), SilenceErrors: true, SilenceUsage: true}
	device := root.PersistentFlags().String("device", "auto", "auto, cpu, cuda or cuda:N")
	root.AddCommand(&cobra.Command{
		Use: "train RUN_FOLDER", Short: "Do what is missing of a run", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			signal.Ignore(syscall.SIGHUP)
			ctx, release := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGINT)
			defer release()
			state, err := worker.Train(ctx, args[0], *device)
			if err == nil && state == run.Stopped {
				os.Exit(exitStopped)
			}
			return err
		},
	}, &cobra.Command{
		Use: "serve", Short: "Answer translation requests on standard input", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			// What native libraries print, as under MKL_VERBOSE, must not land among the answers.
			answers, err := syscall.Dup(syscall.Stdout)
			if err = errors.Join(err, syscall.Dup3(syscall.Stderr, syscall.Stdout, 0)); err != nil {
				return err
			}
			return worker.Serve(os.Stdin, os.NewFile(uintptr(answers), "standard output"), *device)
		},
	}, &cobra.Command{
		Use: "devices", Short: "Describe libtorch and the devices", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			devices, err := worker.Devices()
			if err != nil {
				return err
			}
			return json.NewEncoder(os.Stdout).Encode(devices)
		},
	})
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, printable.Lines(err.Error()))
		os.Exit(1)
	}
}
