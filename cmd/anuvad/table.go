package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"anuvad/experiments/metrics"
	"anuvad/experiments/table"
)

func tableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "table NAME...",
		Short: "Tabulate the scores of experiments or runs, by direction and system",
		Long: "Tabulate the scores of experiments or runs: a row for each direction, a column for each system.\n" +
			"The best on dev is marked, seeds are averaged, and each cell is tested against a baseline.\n" +
			"A run that reads object tags is also shown with shuffled tags and with none.",
		Example: `  anuvad table tag-setups --paper
  anuvad table tag-setups --best --format latex
  anuvad table tag-setups --baseline "both-tags phase1" --show p
  anuvad table vg-paper vg-tags --split challenge
  anuvad table small large --split test --metric chrf --format csv`,
		Args:              arguments(1, many, "name one or more experiments or runs"),
		ValidArgsFunction: completeRuns,
	}
	var request table.Request
	flags := cmd.Flags()
	flags.StringVar(&request.Split, "split", "", "Split to score (default dev; test with --best)")
	flags.StringArrayVar(&request.Baselines, "baseline", nil, "Column, setup or phase to test against; may be repeated (default each row's first)")
	flags.BoolVar(&request.BestOnly, "best", false, "Only each row's best system on dev, with its test score")
	metricName := flags.String("metric", string(metrics.BLEU), "Metric: bleu, chrf, chrf++, ter or ribes")
	viewName := flags.String("show", string(table.Score), "What cells show: score, gain, p, length, loops, script, unified, wat or unseen")
	paper := flags.Bool("paper", false, "Put the papers' figures alongside")
	formatName := flags.String("format", "text", "Format: "+strings.Join(table.Formats(), ", "))
	tokenizerName, asJSON := tokenizeFlag(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		request.RunsDir, request.Names = runsDir(cmd), names
		format := strings.ToLower(*formatName)
		if err := table.CheckFormat(format); err != nil {
			return err
		}
		if request.Scorer.Metric, err = metrics.ParseMetric(*metricName); err != nil {
			return err
		}
		if request.Scorer.Tokenizer, err = metrics.ParseTokenizer(*tokenizerName); err != nil {
			return err
		}
		view, err := table.ParseView(*viewName)
		if err != nil {
			return err
		}
		built, err := buildTable(cmd, request)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, built)
		}
		if format == "csv" { // which has no place for them
			for _, problem := range built.Problems {
				notef(cmd, "%s", problem)
			}
		}
		width, _, _ := term.GetSize(os.Stdout.Fd()) // 0 in a pipe
		_, err = io.WriteString(cmd.OutOrStdout(), built.Sheet(view, *paper).Export(format, width))
		return err
	}
	return cmd
}

func buildTable(cmd *cobra.Command, request table.Request) (*table.Table, error) {
	wait := startWait(cmd, "scoring")
	defer wait.end()
	var scores table.Scores
	for {
		built, err := scores.Build(request, 3*time.Second)
		if err != nil || built.Unscored == 0 {
			return built, err
		}
		wait.now(fmt.Sprintf("scored %d of %d outputs", built.Outputs-built.Unscored, built.Outputs))
	}
}
