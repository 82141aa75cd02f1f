package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

func runsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "runs [RUN...]",
		Short: "List runs with their state, progress and best dev scores",
		Long: "List runs, newest first, with their state, progress and best dev scores.\n" +
			"A + after the time left means that a gain on dev will add to it.",
		Example: `  anuvad runs
  anuvad runs vg-tag-setups --json
  anuvad runs --diff vg-paper vg-paper-2`,
		ValidArgsFunction: completeRuns,
	}
	asJSON := jsonFlag(cmd)
	diff := cmd.Flags().Bool("diff", false, "Show how the recipes of two runs differ")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		groups, err := namedGroups(runsDir(cmd), names)
		switch {
		case err != nil:
			return err
		case *diff && (len(names) != 2 || groups[0].Experiment || groups[1].Experiment):
			return errors.New("--diff takes two runs; name one in an experiment as EXPERIMENT/RUN")
		case *diff:
			return printDiff(cmd, groups[0].Runs[0].Run, groups[1].Runs[0].Run, *asJSON)
		case *asJSON:
			return printRunsJSON(cmd, groups)
		}
		return printRuns(cmd, groups)
	}
	return cmd
}

// namedGroups finds the runs and experiments named, or all of them.
func namedGroups(dir string, names []string) ([]run.Group, error) {
	if len(names) == 0 {
		return run.Groups(dir)
	}
	groups := make([]run.Group, len(names))
	for i, name := range names {
		var err error
		if groups[i], err = run.Find(dir, name); err != nil {
			return nil, err
		}
	}
	return groups, nil
}

func printRuns(cmd *cobra.Command, groups []run.Group) error {
	if len(groups) == 0 {
		notef(cmd, "No runs in %s. Try anuvad demo, or anuvad train vg-paper --data DIR.", runsDir(cmd))
		return nil
	}
	rows := [][]string{{"NAME", "STATE", "PROGRESS", "LEFT", "DEV BLEU", "PERPLEXITY", "DEVICE", "WHY"}}
	add := func(name string, s run.Summary) {
		rows = append(rows, []string{name, s.StateText, s.Position, s.Left, s.BLEU, s.Perplexity, s.Device, s.Reason})
	}
	var notices []string
	for _, group := range groups {
		if group.Experiment {
			add(group.Name, group.Summary())
		}
		for _, entry := range group.Runs {
			add(entry.Name, entry.Status.Summary())
			if notice := group.Name + ": " + entry.Status.Notice; entry.Status.Notice != "" && !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
	}
	if err := printColumns(cmd, rows); err != nil {
		return err
	}
	for _, notice := range notices {
		notef(cmd, "%s", notice)
	}
	return nil
}

func printRunsJSON(cmd *cobra.Command, groups []run.Group) error {
	type listed struct {
		run.Run
		Experiment string `json:"experiment,omitempty"`
		run.Status
		Progress    float64 `json:"progress"`
		SecondsLeft float64 `json:"seconds_left,omitempty"`
	}
	runs := []listed{}
	for _, group := range groups {
		for _, entry := range group.Runs {
			left, _ := entry.Status.TimeLeft()
			runs = append(runs, listed{entry.Run, entry.Experiment, entry.Status, entry.Status.Progress(), left.Seconds()})
		}
	}
	return printJSON(cmd, runs)
}

func printDiff(cmd *cobra.Command, a, b run.Run, asJSON bool) error {
	differences, err := run.Diff(a, b)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd, append([]recipe.Difference{}, differences...))
	case len(differences) == 0:
		notef(cmd, "%s and %s have the same recipe.", a.Name, b.Name)
		return nil
	}
	rows := [][]string{{"KEY", a.Name, b.Name}}
	for _, d := range differences {
		rows = append(rows, []string{d.Key, d.A, d.B})
	}
	return printColumns(cmd, rows)
}
