package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/run"
	"anuvad/experiments/schedule"
)

// printResult writes the scores of the group's finished runs.
func printResult(cmd *cobra.Command, group run.Group, asJSON bool) error {
	result, err := while(cmd, "scoring", func() (schedule.Result, error) { return schedule.ResultOf(group) })
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd, result)
	}
	rows := [][]string{{"RUN", "SPLIT", "DIRECTION", "BLEU", "chrF", "LENGTH RATIO", "LOOPING"}}
	var notes []string
	for _, r := range result.Runs {
		for _, score := range r.Tags {
			if err := printLines(cmd, fmt.Sprintf("%s, %s", r.Name, score)); err != nil {
				return err
			}
		}
		for _, split := range r.Splits {
			bleu, chrf := split.Scores.Results[0], split.Scores.Results[1]
			row := []string{
				strings.TrimPrefix(r.Name, group.Name+"/"), split.Split, split.Direction.String(),
				fmt.Sprintf("%.1f", bleu.Score()), fmt.Sprintf("%.1f", chrf.Score()),
				fmt.Sprintf("%.2f", bleu.BLEUParts().LengthRatio()), fmt.Sprintf("%d of %d", split.Scores.Loops, bleu.Len()),
			}
			if bleu.Unified != nil {
				row = append(row, fmt.Sprintf("BLEU %.1f with spellings unified", *bleu.Unified))
			}
			rows = append(rows, row)
			for _, note := range []string{r.Notice, "BLEU is " + bleu.Signature()} {
				if note != "" && !slices.Contains(notes, note) {
					notes = append(notes, note)
				}
			}
		}
	}
	if len(rows) == 1 {
		return nil
	}
	if group.Experiment {
		notes = append(notes, "For the table: anuvad table "+shellWord(group.Name))
	} else {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	if err := printColumns(cmd, rows); err != nil {
		return err
	}
	notef(cmd, "%s", strings.Join(notes, "\n"))
	return nil
}
