package client

import (
	"context"

	"anuvad/experiments/hub"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// FetchForPlan downloads the pretrained models that a plan needs, before any engine does: that could show no progress,
// and may run on a node with no network.
func FetchForPlan(ctx context.Context, plan recipe.Plan, options hub.Options) error {
	fetched := map[string]bool{"": true}
	for _, planned := range plan.Runs {
		if err := fetchPretrained(ctx, planned.Settings, options); err != nil {
			return err
		}
		for _, source := range planned.Sources {
			if !fetched[source.Detector] {
				if _, err := FindDetector(ctx, source.Detector, options); err != nil {
					return err
				}
				fetched[source.Detector] = true
			}
		}
	}
	return nil
}

// FetchForRun downloads what a trained run needs and does not hold.
func FetchForRun(ctx context.Context, r run.Run, options hub.Options) error {
	resolved, err := r.Recipe()
	if err != nil || resolved.Model.IsMBART() && resolved.Model.Tune == "all" {
		return err
	}
	return fetchPretrained(ctx, resolved.Settings, options)
}

func fetchPretrained(ctx context.Context, settings recipe.Settings, options hub.Options) (err error) {
	if settings.Model.Captions() {
		_, err = hub.Fetch(ctx, settings.Region.Encoder, hub.ModelFiles, options)
	} else if settings.Model.IsMBART() {
		_, err = settings.Model.FetchMBART(ctx, options)
	}
	return err
}
