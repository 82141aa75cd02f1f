package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
)

func evaluateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evaluate RUN --data PATH",
		Short: "Translate a test set, keep it in the run as a new split, and score it",
		Long: "Translate a test set with a run's best checkpoint and keep it in the run as a new split, for compare and table.\n" +
			"PATH is a table, or one of a set of line-aligned files. If it has references, the scores are printed.",
		Example: `  anuvad evaluate vg-paper --data flores/devtest.en --beam 5
  anuvad evaluate vg-tag-setups --from en --to hi --data blind.en --name submission`,
		Args: oneArgument("name a run or an experiment"),
	}
	flags := addSentenceFlags(cmd)
	data := cmd.Flags().String("data", "", "The text to translate, with or without references")
	name := cmd.Flags().String("name", "", "Name of the new split (default the file's)")
	tokenizerName := tokenizeFlag(cmd)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *data == "" {
			return errors.New("name the text to translate with --data PATH")
		}
		tokenizer, err := metrics.ParseTokenizer(*tokenizerName)
		if err != nil {
			return err
		}
		engine, model, err := flags.open(cmd, args[0])
		if err != nil {
			return err
		}
		defer engine.Close()
		if err := fetchEncoderOf(cmd, model.Run); err != nil {
			return err
		}
		line := statusLine{cmd: cmd}
		evaluation, err := engine.Evaluate(cmd.Context(), model, *data, *name, func(done, all int) {
			line.show(fmt.Sprintf("translating: %d of %d lines done", done, all))
		})
		if line.show(""); err != nil {
			return err
		}
		if n := len(evaluation.Problems); n > 0 {
			notef(cmd, "%s in the data, all kept; anuvad data check lists them. The first: %s", counted(n, "doubtful row"), evaluation.Problems[0])
		}
		for _, problem := range evaluation.Uncaptioned {
			notef(cmd, "%s", problem)
		}
		if n := len(evaluation.Uncaptioned); n > 0 {
			notef(cmd, "%s with no usable photo or box got a blank caption.", counted(n, "row"))
		}
		noteUnfinished(cmd, evaluation.Unfinished, len(evaluation.Output))
		result := evaluated{
			Run: model.Run.Name, Split: evaluation.Name, Direction: model.Direction, Lines: len(evaluation.Output),
			Output: model.Run.OutputPath(evaluation.Name, model.Direction), Notice: model.Run.Status().Notice,
		}
		if len(evaluation.References) > 0 {
			report, err := metrics.NewReport(tokenizer, nil, evaluation.Output, evaluation.References...)
			if err != nil {
				return err
			}
			result.Scores = &report
		}
		if *asJSON {
			return printJSON(cmd, result)
		}
		return result.print(cmd)
	}
	return cmd
}

type evaluated struct {
	Run       string           `json:"run"`
	Split     string           `json:"split"`
	Direction corpus.Direction `json:"direction"`
	Lines     int              `json:"lines"`
	Output    string           `json:"output"`
	Notice    string           `json:"notice,omitempty"`
	Scores    *metrics.Report  `json:"scores,omitempty"`
}

func (e evaluated) print(cmd *cobra.Command) error {
	notef(cmd, "%s has the split %s: %s, %s.", e.Run, e.Split, e.Direction, counted(e.Lines, "line"))
	if e.Scores == nil {
		notef(cmd, "It has no references, so no scores. The output is:")
		return printColumns(cmd, [][]string{{e.Output}})
	}
	notef(cmd, "The output is %s", e.Output)
	if e.Notice != "" {
		notef(cmd, "%s", e.Notice)
	}
	return printScores(cmd, *e.Scores)
}
