package resnet

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"anuvad/engine/layers"
	"anuvad/engine/tensor"
	"anuvad/engine/weights"
)

// Encoder is a ResNet as transformers saves it, without its classifier.
type Encoder struct {
	Network
	Parameters *tensor.Parameters
	shades     tensor.Shades
}

// Processor is what transformers' preprocessor_config.json says of colours, on a scale of 0 to 1.
type Processor struct {
	Mean   [3]float32 `json:"image_mean"`
	Spread [3]float32 `json:"image_std"`
}

// Check refuses a processor that would have every pixel divided by 0.
func (p Processor) Check(folder string) error {
	if slices.Contains(p.Spread[:], 0) {
		return fmt.Errorf("the preprocessor_config.json in %s needs an image_std of three numbers above 0", folder)
	}
	return nil
}

// Shades is the same on the scale of bytes.
func (p Processor) Shades() (shades tensor.Shades) {
	for i := range p.Mean {
		shades.Mean[i], shades.Spread[i] = 255*p.Mean[i], 255*p.Spread[i]
	}
	return shades
}

// Open loads the model in a folder. The caller must Close its Parameters.
func Open(folder string, backend tensor.Backend) (*Encoder, error) {
	var config struct {
		Processor
		Type        string `json:"model_type"`
		Layer       string `json:"layer_type"`
		Activation  string `json:"hidden_act"`
		HalvesEarly bool   `json:"downsample_in_first_stage"`
		StrideFirst bool   `json:"downsample_in_bottleneck"`
	}
	if err := weights.ReadConfig(folder, &config, "config.json", "preprocessor_config.json"); err != nil {
		return nil, err
	}
	if config.Type != "resnet" || config.Layer != "bottleneck" || config.Activation != "relu" || config.HalvesEarly {
		return nil, fmt.Errorf("%s is not a ResNet of bottleneck blocks, as microsoft/resnet-50, -101 and -152 are", folder)
	}
	if err := config.Check(folder); err != nil {
		return nil, err
	}
	file, err := weights.Open(filepath.Join(folder, "model.safetensors"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, prefix := layers.NewPretrained(file), ""
	if p.Has("resnet.embedder.embedder.convolution") { // saved with a classifier
		prefix = "resnet."
	}
	named := func(format string, places ...any) (convolution, norm string) {
		name := prefix + fmt.Sprintf(format, places...)
		return name + ".convolution", name + ".normalization"
	}
	family := Family{
		StrideFirst: config.StrideFirst,
		Layer: func(stage, block, layer int) (string, string) {
			return named("encoder.stages.%d.layers.%d.layer.%d", stage, block, layer)
		},
		Shortcut: func(stage, block int) (string, string) {
			return named("encoder.stages.%d.layers.%d.shortcut", stage, block)
		},
	}
	family.Stem, family.StemNorm = named("embedder.embedder")
	e := &Encoder{Network: Declare(p, family, 4), shades: config.Shades()}
	if e.Parameters, err = p.Load(backend); err != nil {
		return nil, err
	}
	return e, nil
}

// Encode resizes a whole picture to a square, without cropping, and returns its last map.
func (e *Encoder) Encode(picture *image.RGBA, side int) (m Map, err error) {
	err = e.Parameters.Backend().Run(func(s *tensor.Scope) {
		last := e.Apply(s, s.Picture(picture, image.Pt(side, side), e.shades))
		m = Map{Values: last.Floats(), Side: last.Shape()[1], Channels: e.Channels, Picture: picture.Rect}
	})
	return m, err
}
