package main

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"anuvad/experiments/audit"
	"anuvad/experiments/corpus"
	"anuvad/experiments/printable"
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
		Short: "Report counts, lengths, scripts, spellings, duplicates, bad rows and overlap",
		Long: `Read the data in a folder or file as training would, and report what is in it.
Nothing is changed. The exit status is 1 only if some of it cannot be read.`,
		Example: `  anuvad data check hindi-visual-genome
  anuvad data check finalrepo --json
  anuvad data check pmindia.v1.hi-en.tsv --all`,
		Args: cobra.ExactArgs(1),
	}
	asJSON := jsonFlag(cmd)
	all := cmd.Flags().Bool("all", false, fmt.Sprintf("List every bad row, not just the first %d of each set", shownProblems))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		progress, clearProgress := readingProgress()
		report, err := audit.Check(args[0], progress)
		clearProgress()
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

// readingProgress names the source being read on one line of a terminal, and is quiet anywhere else.
func readingProgress() (show func(corpus.Source), erase func()) {
	var turn sync.Mutex
	write := func(text string) {
		turn.Lock()
		defer turn.Unlock()
		if term.IsTerminal(os.Stderr.Fd()) {
			fmt.Fprint(os.Stderr, "\r\x1b[K", printable.Line(text))
		}
	}
	return func(s corpus.Source) { write("reading " + s.String()) }, func() { write("") }
}
