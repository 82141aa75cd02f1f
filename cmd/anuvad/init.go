package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"anuvad/experiments/outfile"
	"anuvad/experiments/recipe"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [RECIPE]",
		Short: "Write a commented recipe to edit",
		Long:  "Write a commented recipe to edit, by default vg-best. It never replaces a file.",
		Example: `  anuvad init --data hindi-visual-genome
  anuvad init tag-setups --output study.toml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRecipe,
	}
	// Describing the recipes parses them all, which every command would otherwise wait for.
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long += " The built-in recipes:\n"
		for _, name := range recipe.Names() {
			cmd.Long += fmt.Sprintf("\n%-21s %s", name, recipe.Describe(name))
		}
		cmd.Root().HelpFunc()(cmd, args)
	})
	data := cmd.Flags().String("data", "", "Folder of data to name in the recipe")
	output := cmd.Flags().StringP("output", "o", "", "File to write, or - for standard output (default RECIPE.toml)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := recipe.Names()[0]
		if len(args) > 0 {
			name = args[0]
		}
		text, err := recipe.Template(name, *data)
		if err != nil {
			return err
		}
		switch *output {
		case "-":
			_, err := io.WriteString(cmd.OutOrStdout(), text)
			return err
		case "":
			*output = name + ".toml"
		}
		if err := outfile.WriteText(*output, false, text); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%w; name another with --output", err)
		} else if err != nil {
			return err
		}
		notef(cmd, "Wrote %s. Edit it, then: anuvad train %s", *output, shellWord(*output))
		return nil
	}
	return cmd
}
