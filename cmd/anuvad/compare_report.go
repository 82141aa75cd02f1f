package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/analysis"
	"anuvad/experiments/metrics"
)

// compareReport is what compare --json prints.
type compareReport struct {
	Systems   []analysis.System `json:"systems"`
	Split     string            `json:"split,omitempty"`
	Direction string            `json:"direction,omitempty"`
	Tokenizer metrics.Tokenizer `json:"tokenizer"`
	Notices   []string          `json:"notices,omitempty"`
	Baseline  string            `json:"baseline"`
	System    string            `json:"system"`
	analysis.Summary
	Total     int                `json:"total"`
	Selected  int                `json:"selected"`
	Sort      string             `json:"sort"`
	Sentences []reportedSentence `json:"sentences"`
}

type reportedSentence struct {
	analysis.Sentence
	Marks   []analysis.Mark      `json:"marks,omitempty"`
	Nearest []analysis.Neighbour `json:"nearest,omitempty"`
}

func printComparison(cmd *cobra.Command, selection *analysis.Selection, options compareOptions, asJSON bool) error {
	wait := startWait(cmd, "summarising")
	var summary analysis.Summary
	if options.summaries {
		summary = selection.Summarise(selection.Pair)
	}
	sentences, err := reportSentences(selection, options)
	if wait.end(); err != nil {
		return err
	}
	if asJSON {
		names := selection.Names()
		return printJSON(cmd, compareReport{
			selection.Systems, selection.Split, selection.Direction, selection.Tokenizer, selection.Notices,
			names[selection.Baseline], names[selection.System], summary,
			selection.Len(), len(selection.Sentences), selection.Order.Name, sentences,
		})
	}
	heading := strings.TrimSpace(strings.Join(selection.Labels(), "   ") + "   " + selection.Title())
	if err := printLines(cmd, append([]string{heading}, selection.Notices...)...); err != nil {
		return err
	}
	if options.summaries {
		if err := printSummary(cmd, summary, options.ngrams); err != nil {
			return err
		}
	}
	lines := []string{"", selection.Describe()}
	if len(sentences) > 0 {
		lines = append(lines, "Scores are chrF. Words: {missing} [wrong] <right in some>")
	}
	for _, sentence := range sentences {
		lines = append(append(lines, ""), sentence.lines()...)
	}
	return printLines(cmd, lines...)
}

func reportSentences(selection *analysis.Selection, options compareOptions) (sentences []reportedSentence, err error) {
	sentences = []reportedSentence{}
	for _, i := range selection.Sentences {
		if len(sentences) == options.limit {
			break
		}
		sentence := reportedSentence{Sentence: selection.Sentence(i), Marks: selection.Marks.On(i)}
		if options.nearest > 0 {
			if sentence.Nearest, err = selection.Nearest(i, options.nearest); err != nil {
				return nil, err
			}
		}
		sentences = append(sentences, sentence)
	}
	return sentences, nil
}

func printSummary(cmd *cobra.Command, summary analysis.Summary, ngrams int) error {
	for k, list := range summary.NGrams {
		summary.NGrams[k].Rows = list.Rows[:min(len(list.Rows), max(ngrams, 0))]
	}
	for _, table := range summary.Tables() {
		if len(table.Rows) == 0 {
			continue
		}
		rows := [][]string{nil}
		for _, column := range table.Columns {
			rows[0] = append(rows[0], column.Title)
		}
		for _, row := range table.Rows {
			rows = append(rows, row.Cells)
		}
		if err := printLines(cmd, "", table.Title); err != nil {
			return err
		}
		if err := printColumns(cmd, rows); err != nil {
			return err
		}
	}
	return nil
}

func (s reportedSentence) lines() []string {
	heading := []string{fmt.Sprint("#", s.Line)}
	if s.Gain != nil {
		heading = append(heading, analysis.FormatGain(*s.Gain))
	}
	lines := append([]string{strings.Join(append(heading, s.Remarks()...), " · ")}, s.Lines(bracketed)...)
	for _, mark := range s.Marks {
		lines = append(lines, "mark    "+mark.Label())
	}
	for _, pair := range s.Nearest {
		lines = append(lines, fmt.Sprintf("  %s%% like it, from %s", analysis.FormatPercent(pair.Similarity), pair.Origin()))
		if pair.Source.Pieces != nil {
			lines = append(lines, "        "+pair.Source.Text)
		}
		lines = append(lines, "        "+bracketed(pair.Target))
	}
	return lines
}

// brackets stand for the screen's colours, and survive a pipe.
var brackets = map[analysis.Kind][2]string{analysis.Missing: {"{", "}"}, analysis.Extra: {"[", "]"}, analysis.Unique: {"<", ">"}}

func bracketed(text analysis.Text) string {
	var line strings.Builder
	for _, piece := range text.Pieces {
		line.WriteString(brackets[piece.Kind][0] + piece.Text + brackets[piece.Kind][1])
	}
	return line.String()
}
