package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"anuvad/experiments/outfile"
)

// destination is where --output and --force send an export.
type destination struct {
	path  string
	force bool
}

func addDestination(cmd *cobra.Command, byDefault, help string) *destination {
	var d destination
	cmd.Flags().StringVarP(&d.path, "output", "o", byDefault, help)
	cmd.Flags().BoolVar(&d.force, "force", false, "Replace an earlier export")
	return &d
}

func (d *destination) write(cmd *cobra.Command, content func(io.Writer) error) error {
	wait := startWait(cmd, "writing")
	defer wait.end()
	if d.path == "-" {
		if isTerminal(cmd.OutOrStdout()) { // it would be drawn among the lines
			wait.end()
		}
		return content(cmd.OutOrStdout())
	}
	err := outfile.Write(d.path, d.force, content)
	if wait.end(); err == nil {
		notef(cmd, "Wrote %s", d.path)
	}
	return adviseForce(err)
}

func adviseForce(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; --force replaces it", err)
	}
	return err
}
