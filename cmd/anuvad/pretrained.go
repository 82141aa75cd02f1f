package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"anuvad/experiments/hub"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// fetchPretrained downloads a captioner's ResNet or an mBART here, where progress can be shown: the engine may run on a
// node with no network.
func fetchPretrained(cmd *cobra.Command, settings recipe.Settings) (err error) {
	options, done := downloadProgress(cmd)
	defer done()
	if settings.Model.Captions() {
		_, err = hub.Fetch(cmd.Context(), settings.Region.Encoder, hub.ModelFiles, options)
	} else if settings.Model.IsMBART() {
		_, err = settings.Model.FetchMBART(cmd.Context(), options)
	}
	return err
}

// fetchPretrainedOf fetches only what the run does not hold.
func fetchPretrainedOf(cmd *cobra.Command, r run.Run) error {
	resolved, err := r.Recipe()
	if err != nil || resolved.Model.IsMBART() && resolved.Model.Tune == "all" {
		return err
	}
	return fetchPretrained(cmd, resolved.Settings)
}

// memoryNotes says what the plan's wide models will need.
func memoryNotes(plan recipe.Plan) (notes []string) {
	for _, planned := range plan.Runs {
		if planned.Model.Wide() {
			bound := map[bool]string{false: "about", true: "under"}[planned.Vocabulary.Trim] // trimming needs the pieces
			needed := planned.Memory(planned.Vocabulary.Size, planned.Train.WidePart())
			notes = append(notes, fmt.Sprintf("A run needs %s %.1f GB of memory.", bound, float64(needed)/1e9))
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}
