package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"anuvad/experiments/client"
	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
)

func evaluateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evaluate RUN --data PATH",
		Short: "Translate a test set, keep it in the run as a new split, and score it",
		Long: "Translate a test set with a run's best checkpoint and keep it in the run as a new split, for compare and table.\n" +
			"PATH is a table, or one of a set of line-aligned files. If it has references, the scores are printed.",
		Example: `  anuvad evaluate vg-paper --data flores/devtest.en --beam 5
  anuvad evaluate vg-tag-setups --from en --to hi --data blind.en --name submission
  anuvad evaluate vg-tags --data hindi-visual-genome-test.txt --tags object-tags.tsv --beam 5`,
		Args:              oneArgument("name a run or an experiment"),
		ValidArgsFunction: completeOneRun,
	}
	flags := addSentenceFlags(cmd)
	data := cmd.Flags().String("data", "", "The text to translate, with or without references")
	name := cmd.Flags().String("name", "", "Name of the new split (default the file's)")
	tagFile := cmd.Flags().String("tags", "", "Tag file to join by image id, for a run that reads object tags (default the data's own tags)")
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
		model.Tags.File = *tagFile
		wait := startWait(cmd, "translating")
		evaluation, err := engine.Evaluate(cmd.Context(), model, *data, *name, func(done, all int) {
			wait.now(fmt.Sprintf("translating: %d of %d lines done", done, all))
		})
		if wait.end(); err != nil {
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
		if n := evaluation.Untagged(); n == len(evaluation.Output) {
			notef(cmd, "%s reads object tags, and the data has none, so the controls are the same as the output. --tags names a tag file.", model.Run.Name)
		} else if n > 0 {
			notef(cmd, "%d of %s had no tags.", n, counted(len(evaluation.Output), "row"))
		}
		noteUnfinished(cmd, evaluation.Unfinished, len(evaluation.Output))
		result := evaluated{
			Run: model.Run.Name, Split: evaluation.Name, Direction: model.Direction, Lines: len(evaluation.Output),
			Output: model.Run.OutputPath(evaluation.Name, model.Direction), Notice: model.Run.Status().Notice,
		}
		wait = startWait(cmd, "scoring")
		defer wait.end()
		if len(evaluation.References) > 0 {
			report, err := metrics.NewReport(tokenizer, nil, evaluation.Output, evaluation.References...)
			if err != nil {
				return err
			}
			result.Scores = &report
		}
		result.Controls, err = scoreControls(evaluation, model, tokenizer)
		if wait.end(); err != nil {
			return err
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
	Controls  []controlResult  `json:"controls,omitempty"`
}

// controlResult is the output under a control. Its BLEU and its test need references.
type controlResult struct {
	Name        string              `json:"name"`
	Output      string              `json:"output"`
	BLEU        *float64            `json:"bleu,omitempty"`
	AgainstReal *metrics.Comparison `json:"against_real_tags,omitempty"`
}

func scoreControls(e client.Evaluation, model client.Model, tokenizer metrics.Tokenizer) (results []controlResult, err error) {
	if e.Controls == nil {
		return nil, nil
	}
	scorer := metrics.Scorer{Tokenizer: tokenizer}
	for _, name := range run.ControlNames {
		result := controlResult{Name: name, Output: model.Run.ControlPath(e.Name, model.Direction, name)}
		if len(e.References) > 0 {
			real, realErr := scorer.Evaluate(e.Output, e.References...)
			control, err := scorer.Evaluate(e.Controls[name], e.References...)
			if err = cmp.Or(realErr, err); err != nil {
				return nil, err
			}
			result.BLEU = new(control.Score())
			result.AgainstReal = new(metrics.Compare(control.Estimate(), real.Estimate(), slices.Equal(e.Output, e.Controls[name])))
		}
		results = append(results, result)
	}
	return results, nil
}

func (e evaluated) print(cmd *cobra.Command) error {
	notef(cmd, "%s has the split %s: %s, %s.", e.Run, e.Split, e.Direction, counted(e.Lines, "line"))
	if e.Scores == nil {
		notef(cmd, "It has no references, so no scores. The output is:")
		return printLines(cmd, e.Output)
	}
	notef(cmd, "The output is %s", e.Output)
	if e.Notice != "" {
		notef(cmd, "%s", e.Notice)
	}
	if err := printScores(cmd, *e.Scores); err != nil || e.Controls == nil {
		return err
	}
	rows := [][]string{nil, {"control", "BLEU", "against real tags"}}
	for _, control := range e.Controls {
		rows = append(rows, []string{control.Name, metrics.BLEU.Format(*control.BLEU), control.AgainstReal.String()})
	}
	return printColumns(cmd, rows)
}
