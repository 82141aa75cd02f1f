// Package resnettest makes small ResNets with seeded weights, so that tests need no download.
package resnettest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"anuvad/engine/checkpoint"
	"anuvad/engine/tensor"
	"anuvad/engine/tensor/tensortest"
)

// Channels is the width of the last map.
const Channels = 64

// Folder saves one as transformers would.
func Folder(t *testing.T, seed uint64) string {
	folder, set := t.TempDir(), new(tensor.Parameters)
	declare := func(name string, inputs, side, outputs int) {
		set.Declare(name+".convolution.weight", tensor.Start{Spread: math.Sqrt(4 / float64(inputs*side*side))}, outputs, inputs, side, side)
		for part, centre := range []float64{1, 0, 0, 1} {
			set.Declare(name+".normalization."+[]string{"weight", "bias", "running_mean", "running_var"}[part], tensor.Start{Centre: centre, Spread: 0.1}, outputs)
		}
	}
	const inner = Channels / 4
	declare("embedder.embedder", 3, 7, Channels)
	for stage := range 4 {
		declare(fmt.Sprintf("encoder.stages.%d.layers.0.shortcut", stage), Channels, 1, Channels)
		for block := range 1 + stage%2 {
			name := fmt.Sprintf("encoder.stages.%d.layers.%d.layer.", stage, block)
			declare(name+"0", Channels, 1, inner)
			declare(name+"1", inner, 3, inner)
			declare(name+"2", inner, 1, Channels)
		}
	}
	tensortest.Allocate(t, set, tensortest.Reference, seed)
	tensortest.Must(t, checkpoint.SaveWeights(filepath.Join(folder, "model.safetensors"), set))
	for name, text := range map[string]string{
		"config.json":              `{"model_type": "resnet", "layer_type": "bottleneck", "hidden_act": "relu"}`,
		"preprocessor_config.json": `{"image_mean": [0.5, 0.4, 0.3], "image_std": [0.2, 0.2, 0.2]}`,
	} {
		tensortest.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}
