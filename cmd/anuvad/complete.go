package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/analysis"
	"anuvad/experiments/corpus"
	"anuvad/experiments/curvefile"
	"anuvad/experiments/indic"
	"anuvad/experiments/metrics"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/table"
	"anuvad/themes"
)

// completeRuns offers runs and experiments, or failing those lets the shell offer paths. An experiment's runs come
// once its name is whole. A folder may be given any name by hand, so one that a shell might act on is left out.
func completeRuns(cmd *cobra.Command, given []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	offer := func(name string, summary run.Summary) {
		if strings.HasPrefix(name, typed) && !slices.Contains(given, name) && isPlainName(name) {
			names = append(names, cobra.CompletionWithDesc(name, string(summary.State)))
		}
	}
	groups, _ := run.Groups(runsDir(cmd))
	for _, group := range groups {
		if offer(group.Name, group.Summary()); group.Experiment && strings.HasPrefix(typed, group.Name) {
			for _, entry := range group.Runs {
				offer(entry.Name, entry.Status.Summary())
			}
		}
	}
	if len(names) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeOneRun leaves any later argument to the shell.
func completeOneRun(cmd *cobra.Command, given []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(given) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completeRuns(cmd, given, typed)
}

// completeRecipe lets the shell offer files when no built-in recipe fits.
func completeRecipe(_ *cobra.Command, given []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, name := range recipe.Names() {
		if len(given) == 0 && strings.HasPrefix(name, typed) {
			names = append(names, cobra.CompletionWithDesc(name, recipe.Describe(name)))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// flagChoices has the values of flags, which mean the same in every command that has them. One that ends in = is
// only the start of a value.
func flagChoices() map[string][]string {
	choices := map[string][]string{
		"by":        curvefile.Axes,
		"chart":     curvefile.Charts(),
		"device":    {"auto", "cpu", "cuda"},
		"format":    table.Formats(),
		"from":      indic.Languages,
		"graphics":  {"sixel", "kitty", "blocks"},
		"metric":    words(metrics.All()),
		"metrics":   append(words(metrics.All()), "all"),
		"precision": {"fp32", "bf16"},
		"reading":   {"typeset", "text", "romanised"},
		"show":      words(table.Views()),
		"split":     {corpus.Dev, corpus.Test, corpus.Challenge},
		"theme":     themes.Names,
		"to":        indic.Languages,
		"tokenize":  words(metrics.Tokenizers()),
	}
	for _, key := range recipe.Keys() {
		choices["set"] = append(choices["set"], key+"=")
	}
	for _, filter := range analysis.Filters {
		if filter.Value != "" {
			filter.Name += "="
		}
		choices["filter"] = append(choices["filter"], filter.Name)
	}
	for _, order := range analysis.Orders {
		choices["sort"] = append(choices["sort"], order.Name)
	}
	return choices
}

func words[T ~string](values []T) (texts []string) {
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}

func completeFlags(cmd *cobra.Command, choices map[string][]string) {
	for name, values := range choices {
		if cmd.Flags().Lookup(name) != nil {
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completeChoice(values)))
		}
	}
	for _, below := range cmd.Commands() {
		completeFlags(below, choices)
	}
}

func completeChoice(values []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (fitting []cobra.Completion, directive cobra.ShellCompDirective) {
		for _, value := range values {
			if !strings.HasPrefix(value, typed) {
				continue
			}
			fitting, directive = append(fitting, value), cobra.ShellCompDirectiveNoFileComp
			if strings.HasSuffix(value, "=") {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
		}
		return fitting, directive
	}
}

// addCompletion adds what cobra would add by itself, but with examples, and teaches the flags their values.
func addCompletion(root *cobra.Command) {
	completeFlags(root, flagChoices())
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  anuvad help train"
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short = "Print the script with which a shell completes commands, runs and recipes"
	completion.Example = "  anuvad completion bash > anuvad.bash"
	for _, shell := range completion.Commands() {
		shell.Example = fmt.Sprintf("  anuvad completion %s > anuvad.%[1]s", shell.Name())
	}
}
