package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/client"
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
