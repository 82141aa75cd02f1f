package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/analysis"
	"anuvad/tui/compare"
	"anuvad/tui/screen"
)

// compareOptions are the flags that shape what is printed.
type compareOptions struct {
	limit, ngrams, nearest int
	summaries              bool
	export                 string
	force                  bool
}

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare RUN|FILE...",
		Short: "Compare runs or output files, in summaries and sentence by sentence",
		Long: "Compare runs, or other systems' output files, on the same sentences. The first is the baseline.\n" +
			"It prints the summaries and then the sentences; with --filter, --search or --sort, only the sentences.\n\n" + compareChoices(),
		Example: `  anuvad compare vg-paper vg-two-phase --split test
  anuvad compare ours.hi theirs.hi --ref test.hi --source test.en --train train.hi
  anuvad compare vg-paper vg-two-phase --filter rare --filter length=5-9 --nearest 3
  anuvad compare vg-tags --controls --filter tags
  anuvad compare vg-paper --export-marks marks.csv
  anuvad compare vg-paper vg-two-phase --open`,
		Args:              arguments(1, many, "name one or more runs or output files"),
		ValidArgsFunction: completeRuns,
	}
	var asked screen.OpenCompare
	var options compareOptions
	flags := cmd.Flags()
	flags.StringVar(&asked.Reference, "ref", "", "Reference file, for output files without a run")
	flags.StringVar(&asked.Source, "source", "", "Source file, for output files without a run")
	flags.StringArrayVar(&asked.Training, "train", nil, "Training data, in place of the runs' own; may be repeated")
	flags.StringVar(&asked.Split, "split", "dev", "Which of the runs' outputs")
	flags.StringVar(&asked.Direction, "direction", "", "Direction, such as en-hi, where the runs have several")
	flags.StringVar(&asked.Baseline, "baseline", "", "System that gain is measured from, by name or letter (default A)")
	flags.StringVar(&asked.System, "system", "", "System whose gain is measured (default B)")
	flags.StringVar(&asked.Sort, "sort", "", "Order of the sentences (default loss, or worst for one system)")
	flags.StringArrayVar(&asked.Filters, "filter", nil, "Keep only these sentences; may be repeated")
	flags.StringVar(&asked.Search, "search", "", "Keep only sentences with these words, as written or romanised")
	flags.IntVar(&options.limit, "limit", 10, "Sentences to print; -1 for all")
	flags.IntVar(&options.ngrams, "ngrams", 10, fmt.Sprintf("N-grams to print for each system, up to %d; JSON has all", analysis.NGramRows))
	flags.IntVar(&options.nearest, "nearest", 0, "Training pairs to print with each sentence")
	flags.StringVar(&options.export, "export-marks", "", "Write only the marks, to a .csv or .json file, or - for standard output")
	flags.BoolVar(&options.force, "force", false, "Let --export-marks replace a file")
	controls := flags.Bool("controls", false, "Set a run that reads object tags against its own controls, RUN:shuffled and RUN:untagged")
	inWorkbench := flags.Bool("open", false, "Open the comparison in the workbench")
	tokenizer, asJSON := tokenizeFlag(cmd), jsonFlag(cmd)
	workbenchFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("open", "json")
	cmd.MarkFlagsMutuallyExclusive("open", "export-marks")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		asked.Systems, asked.Tokenizer = args, *tokenizer
		if *controls && len(args) > 1 {
			return errors.New("--controls takes one run; among several, name a control as RUN:shuffled or RUN:untagged")
		} else if *controls {
			asked.Systems = analysis.WithControls(args[0])
		}
		if *inWorkbench {
			return openWorkbench(cmd, asked)
		}
		request, query := compare.Unpack(asked)
		options.summaries = *asJSON || len(asked.Filters) == 0 && asked.Search == "" && asked.Sort == ""
		request.SkipBootstrap = !options.summaries
		wait := startWait(cmd, "opening")
		defer wait.end()
		request.RunsDir, request.Progress = runsDir(cmd), func(stage string) { wait.now(strings.ToLower(stage)) }
		comparison, err := analysis.Open(cmd.Context(), request)
		if err != nil {
			return err
		}
		wait.now("choosing the sentences")
		selection, err := comparison.Start(asked.Baseline, asked.System, query)
		if wait.end(); err != nil {
			return err
		}
		if options.export != "" {
			return exportMarks(cmd, selection.Marks, options, *asJSON)
		}
		return printComparison(cmd, selection, options, *asJSON)
	}
	return cmd
}

func compareChoices() string {
	var text strings.Builder
	text.WriteString("Filters:\n")
	for _, filter := range analysis.Filters {
		name, value := filter.Name, ""
		if filter.Value != "" {
			name, value = name+"=", " ("+filter.Value+")"
		}
		fmt.Fprintf(&text, "  %-12s%s%s\n", name, filter.Help, value)
	}
	text.WriteString("\nOrders:\n")
	for _, order := range analysis.Orders {
		fmt.Fprintf(&text, "  %-12s%s\n", order.Name, order.Help)
	}
	return strings.TrimSpace(text.String())
}

func exportMarks(cmd *cobra.Command, marks analysis.Marks, options compareOptions, asJSON bool) error {
	switch {
	case options.export == "-" && asJSON:
		return printJSON(cmd, marks.All)
	case options.export == "-":
		return marks.WriteCSV(cmd.OutOrStdout())
	}
	err := marks.Export(options.export, options.force)
	if err == nil {
		notef(cmd, "Marks exported: %d, to %s", len(marks.All), options.export)
	}
	return adviseForce(err)
}
