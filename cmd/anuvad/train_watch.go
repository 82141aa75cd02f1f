package main

import (
	"errors"

	"github.com/spf13/cobra"

	"anuvad/experiments/run"
)

func watchCurves(*cobra.Command, run.Group) error { return errors.New("this build has no workbench") }
