package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"anuvad/experiments/audit"
)

func dataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "data",
		Short:   "Look into parallel text before training on it",
		Example: "  anuvad data check hindi-visual-genome",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(dataCheckCommand())
	return cmd
}

func dataCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH",
		Short: "Report counts, lengths, scripts, spellings, duplicates, bad rows, overlap, photos and tags",
		Long: `Read the data in a folder or file as training would, and report what is in it.
Nothing is changed. The exit status is 1 only if some of it cannot be read.`,
		Example: `  anuvad data check hindi-visual-genome
  anuvad data check hindi-visual-genome --images VG_100K
  anuvad data check finalrepo --json
  anuvad data check pmindia.v1.hi-en.tsv --all`,
		Args: oneArgument("name a folder or a file of data"),
	}
	asJSON := jsonFlag(cmd)
	all := cmd.Flags().Bool("all", false, fmt.Sprintf("List every bad row, not just the first %d of each set", shownProblems))
	images := imagesFlag(cmd)
	tags := cmd.Flags().StringArray("tags", nil, "Tag file of the corpus's photos; may be repeated (default object-tags.tsv beside it or a level up)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		wait := startWait(cmd, "looking for data")
		report, err := audit.Check(args[0], *images, *tags, func(what string) { wait.now("reading " + what) })
		wait.end()
		switch {
		case err != nil:
			return err
		case *asJSON:
			err = printJSON(cmd, report)
		default:
			err = printAudit(cmd, report, *all)
		}
		for _, set := range report.Sets {
			if set.Error != "" {
				err = errors.Join(err, errors.New(set.Error))
			}
		}
		return err
	}
	return cmd
}

func imagesFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("images", nil, "Folder of the corpus's photos; may be repeated (default beside its text)")
}
