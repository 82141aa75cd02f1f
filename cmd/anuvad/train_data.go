package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"anuvad/experiments/client"
	"anuvad/experiments/recipe"
)

// fetchDetectors downloads those that the plan's tags come from, as its engine may run on a node with no network.
func fetchDetectors(cmd *cobra.Command, plan recipe.Plan) error {
	options, done := downloadProgress(cmd)
	defer done()
	fetched := map[string]bool{"": true}
	for _, planned := range plan.Runs {
		for _, source := range planned.Sources {
			if !fetched[source.Detector] {
				if _, err := client.FindDetector(cmd.Context(), source.Detector, options); err != nil {
					return err
				}
				fetched[source.Detector] = true
			}
		}
	}
	return nil
}

// dataNotes says where the plan's tags and synthetic rows come from.
func dataNotes(plan recipe.Plan) (notes []string) {
	add := func(format string, values ...any) {
		if note := fmt.Sprintf(format, values...); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, planned := range plan.Runs {
		for _, source := range planned.Sources {
			for _, file := range source.TagFiles {
				add("Tags come from %s.", file)
			}
			if source.Detector != "" {
				add("Tags come from the photos, by %s.", source.Detector)
			}
			if source.Synthetic != "" {
				add("Training includes %s.", source)
			}
		}
	}
	return notes
}
