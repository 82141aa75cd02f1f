package main

import (
	"github.com/spf13/cobra"

	"anuvad/experiments/hub"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// fetchEncoder downloads a captioner's ResNet here, where progress can be shown: the engine may run on a node with no network.
func fetchEncoder(cmd *cobra.Command, settings recipe.Settings) error {
	if !settings.Model.Captions() {
		return nil
	}
	options, done := downloadProgress(cmd)
	defer done()
	_, err := hub.Fetch(cmd.Context(), settings.Region.Encoder, hub.ModelFiles, options)
	return err
}

func fetchEncoderOf(cmd *cobra.Command, r run.Run) error {
	resolved, err := r.Recipe()
	if err != nil {
		return err
	}
	return fetchEncoder(cmd, resolved.Settings)
}
