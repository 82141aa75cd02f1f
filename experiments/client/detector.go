package client

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"anuvad/experiments/corpus"
	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
	"anuvad/experiments/recipe"
)

// DefaultDetector is the one that downloads by name.
const DefaultDetector = recipe.DefaultDetector

// Each detector's default confidence: what its authors' own demonstrations use.
const (
	detrThreshold       = 0.7
	fasterRCNNThreshold = 0.5
)

// MostTags is how many objects a photo keeps by default, as in the 2022 paper.
const MostTags = corpus.MostTags

// FindDetector returns a request, as yet without photos, for a DETR by name or folder, or for a Detectron2 checkpoint.
func FindDetector(ctx context.Context, name string, options hub.Options) (messages.Detect, error) {
	info, err := os.Stat(name)
	if ending := filepath.Ext(name); err != nil && (ending == ".pkl" || ending == ".pth") { // a mistyped file is not a name to ask a hub for
		return messages.Detect{}, fmt.Errorf("the detector's checkpoint cannot be read: %w", err)
	}
	if err == nil && !info.IsDir() && !slices.Contains(hub.ModelFiles, info.Name()) { // for those, hub asks for the folder
		path, err := filepath.Abs(name)
		return messages.Detect{Detector: path, Threshold: fasterRCNNThreshold, Most: MostTags}, err
	}
	folder, err := hub.Fetch(ctx, name, hub.ModelFiles, options)
	return messages.Detect{Detector: folder, Threshold: detrThreshold, Most: MostTags}, err
}
