package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/audit"
	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/printable"
)

const shownProblems = 20

type auditSection struct {
	title string
	rows  [][]string
	empty string // said in place of the rows, if there are none
}

func printAudit(cmd *cobra.Command, report audit.Report, allProblems bool) error {
	sets := slices.DeleteFunc(slices.Clone(report.Sets), func(set *audit.Set) bool { return set.Error != "" })
	if len(sets) == 0 {
		return nil
	}
	sections := []auditSection{
		{"Rows", countRows(sets), ""},
		{"Lengths, in words", lengthRows(sets), ""},
		{"Scripts and encoding, in lines", scriptRows(sets), ""},
		{"Letters with mixed spellings", spellingRows(report.Spellings), "none"},
		{"Rows that overlap the training data", overlapRows(sets), "this needs both training data and another split"},
	}
	sections = slices.Concat(sections, photoSections(sets), tagSections(sets))
	sections = append(sections, auditSection{"Bad rows", problemRows(sets, allProblems), "none"})
	out := cmd.OutOrStdout()
	for i, section := range sections {
		if i > 0 {
			fmt.Fprintln(out)
		}
		if len(section.rows) < 2 { // no more than its heading
			fmt.Fprintf(out, "%s: %s\n", section.title, section.empty)
			continue
		}
		fmt.Fprintln(out, section.title)
		if err := printColumns(cmd, section.rows); err != nil {
			return err
		}
	}
	for _, reason := range report.PassedOver {
		fmt.Fprintln(out, "\nNot read:", printable.Line(reason))
	}
	return nil
}

func countCells(label []string, counts ...int) []string {
	for _, count := range counts {
		label = append(label, strconv.Itoa(count))
	}
	return label
}

func countRows(sets []*audit.Set) [][]string {
	rows := [][]string{{"SET", "FORMAT", "USABLE", "SKIPPED", "BAD", "DUPLICATES", "FILLERS"}}
	for _, set := range sets {
		label := []string{set.Source.String(), string(set.Source.Format)}
		rows = append(rows, countCells(label, set.Rows, set.Skipped, set.BadRows, set.Duplicates, set.Fillers))
	}
	return rows
}

func lengthRows(sets []*audit.Set) [][]string {
	rows := [][]string{{"SET", "SIDE", "MEAN", "MEDIAN", "LONGEST", "AT LINE"}}
	for _, set := range sets {
		for _, side := range set.Sides {
			label := []string{set.Source.String(), side.Language, fmt.Sprintf("%.1f", side.Mean)}
			rows = append(rows, countCells(label, side.Median, side.Longest, side.LongestLine))
		}
	}
	return rows
}

func scriptRows(sets []*audit.Set) [][]string {
	rows := [][]string{{"SET", "SIDE", "NOT NFC", "ZWJ", "ZWNJ", "SCRIPTS"}}
	for _, set := range sets {
		for _, side := range set.Sides {
			var scripts []string
			for _, script := range indic.Scripts {
				if lines := side.Scripts[script]; lines > 0 {
					scripts = append(scripts, fmt.Sprintf("%s %d", script, lines))
				}
			}
			text := strings.Join(scripts, ", ")
			if side.WrongScript > 0 {
				text += fmt.Sprintf(" (see line %d)", side.WrongLines[0])
			}
			rows = append(rows, append(countCells([]string{set.Source.String(), side.Language}, side.NotNFC, side.ZWJ, side.ZWNJ), text))
		}
	}
	return rows
}

func spellingRows(mixed []audit.MixedSpelling) [][]string {
	rows := [][]string{{"LETTERS", "SET", "AS TRAINED", "OTHERWISE"}}
	for _, m := range mixed {
		label := indic.Name(m.Language) + " " + m.Kind
		for _, use := range m.Uses {
			rows, label = append(rows, countCells([]string{label, use.Set}, use.Unified, use.Otherwise)), ""
		}
	}
	return rows
}

func overlapRows(sets []*audit.Set) [][]string {
	rows := [][]string{{"SET", "SOURCES", "TARGETS", "PAIRS", "PHOTOS", "ANY LANGUAGE", "IN"}}
	for _, set := range sets {
		if o := set.Overlap; o != nil {
			cells := countCells([]string{set.Source.String()}, o.Sources, o.Targets, o.Pairs, o.Photos, o.AnyLanguage)
			rows = append(rows, append(cells, strings.Join(o.Corpora, ", ")))
		}
	}
	return rows
}

// problemRows has one column, so that a long path widens nothing else. A file that several sets share is listed once.
func problemRows(sets []*audit.Set, all bool) [][]string {
	var rows [][]string
	listed := map[corpus.Problem]bool{}
	for _, set := range sets {
		file, line, shown := "", 0, 0
		for _, p := range set.Problems {
			if p.Line != line {
				if shown == shownProblems && !all {
					break
				}
				line, shown = p.Line, shown+1
			}
			if listed[p] {
				continue
			}
			if listed[p] = true; p.File != file {
				file, rows = p.File, append(rows, []string{p.File})
			}
			text := fmt.Sprintf("  line %d: %s", p.Line, p.Detail)
			if p.Skipped {
				text += " (skipped)"
			}
			rows = append(rows, []string{text})
		}
		if more := set.BadRows - shown; more > 0 {
			rows = append(rows, []string{fmt.Sprintf("  and %d more in %s; --all lists up to %d", more, set.Source, audit.MaxProblems)})
		}
	}
	return rows
}
