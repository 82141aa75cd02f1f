package main

import (
	"cmp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run/runtest"
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		own := false
		for line := range strings.Lines(cmd.Example) {
			own = strings.HasPrefix(parseExample(t, line).CommandPath(), cmd.CommandPath()) || own
		}
		if !own && !cmd.Hidden {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		for _, below := range cmd.Commands() {
			visit(below)
		}
	}
	visit(rootCommand())
}

// parseExample takes a line as far as a shell and cobra would, short of running it.
func parseExample(t *testing.T, line string) *cobra.Command {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	runtest.Check(t, err)
	call := script.Stmts[0].Cmd.(*syntax.CallExpr) // without its redirections
	args, err := shell.Fields(line[call.Pos().Offset():call.End().Offset()], nil)
	runtest.Check(t, err)
	cmd, rest, err := rootCommand().Find(args[1:])
	err = cmp.Or(err, cmd.ParseFlags(rest))
	if err = cmp.Or(err, cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups()); err != nil || args[0] != "anuvad" {
		t.Errorf("%s: %v", strings.TrimSpace(line), err)
	}
	return cmd
}

func TestInitsHelpDescribesTheRecipes(t *testing.T) {
	if help, err := inProcess("init", "--help"); err != nil || !strings.Contains(help, recipe.Describe("vg-paper")) {
		t.Errorf("%v: %s", err, help)
	}
}
