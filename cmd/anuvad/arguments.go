package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"
)

const many = math.MaxInt

// arguments says what is wanted, where cobra would only count.
func arguments(least, most int, wanted string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s: %s %s", wanted, cmd.Parent().CommandPath(), cmd.Use)
		}
		return nil
	}
}

func oneArgument(wanted string) cobra.PositionalArgs { return arguments(1, 1, wanted) }
