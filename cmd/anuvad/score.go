package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"anuvad/experiments/analysis"
	"anuvad/experiments/metrics"
	"anuvad/experiments/textfile"
)

func scoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score REF... HYP",
		Short: "Score a system's output against references",
		Long: "Score a system's output against one or more references, a sentence on each line.\n" +
			"BLEU and chrF are always given, and equal sacreBLEU's. Write - for HYP to read it from a pipe.",
		Example: `  anuvad score test.hi output.hi
  anuvad score ref1.en ref2.en output.en --metrics chrf++,ter --json
  anuvad score test.hi output.hi --tokenize indic --metrics ribes`,
		Args: arguments(2, many, "name the reference and then the output"),
	}
	tokenizerName := tokenizeFlag(cmd)
	metricNames := cmd.Flags().StringSliceP("metrics", "m", nil, "Further metrics: chrf++, ter, ribes, or all")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		tokenizer, err := metrics.ParseTokenizer(*tokenizerName)
		if err != nil {
			return err
		}
		further, err := metrics.ParseMetrics(*metricNames)
		if err != nil {
			return err
		}
		last := len(args) - 1
		if args[last] == "-" {
			args[last] = "/dev/stdin"
		}
		files, err := textfile.ReadAligned(args...)
		if err != nil {
			return err
		}
		if len(files[last]) == 0 {
			return fmt.Errorf("%s and %s are empty: there is nothing to score", args[0], args[last])
		}
		for _, doubt := range analysis.Doubts(args, files) {
			notef(cmd, "%s", doubt)
		}
		report, err := while(cmd, "scoring", func() (metrics.Report, error) {
			return metrics.NewReport(tokenizer, further, files[last], files[:last]...)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", args[last], err)
		}
		if *asJSON {
			return printJSON(cmd, report)
		}
		return printScores(cmd, report)
	}
	return cmd
}

// tokenizeFlag adds --tokenize to a command that scores.
func tokenizeFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("tokenize", string(metrics.Tokenizer13a), "Tokeniser for BLEU and RIBES: 13a, intl, indic or none")
}

// printScores writes a line for each metric, then what BLEU is made of.
func printScores(cmd *cobra.Command, report metrics.Report) error {
	var rows [][]string
	var respelt string
	for _, result := range report.Results {
		metric := result.Scorer().Metric
		rows = append(rows, []string{metric.Title(), metric.Format(result.Score()), result.Signature()})
		if result.Unified != nil {
			respelt += fmt.Sprintf("  %s %s", metric.Title(), metric.Format(*result.Unified))
		}
	}
	if err := printColumns(cmd, rows); err != nil {
		return err
	}
	parts := report.Results[0].BLEUParts()
	p := parts.Precisions()
	details := fmt.Sprintf("\nPrecisions %.1f/%.1f/%.1f/%.1f, brevity penalty %.3f, length ratio %.3f (%d/%d words)\n",
		p[0], p[1], p[2], p[3], parts.BrevityPenalty(), parts.LengthRatio(), parts.OutputLength, parts.ReferenceLength)
	details += fmt.Sprintf("Outputs that loop: %d of %d\n", report.Loops, report.Results[0].Len())
	if respelt != "" {
		details += "With Indic spellings unified (not standard):" + respelt + "\n"
	}
	_, err := io.WriteString(cmd.OutOrStdout(), details)
	return err
}
