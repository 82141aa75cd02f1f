// Package mbart is mBART-50 (Tang et al., 2020) as a configuration of the one Transformer, read from and written to the
// folders that transformers uses. BART is the same network in another configuration.
package mbart

import (
	"anuvad/models/mbart/spec"
	"anuvad/models/transformer"
)

// Configure gives the Transformer that a config.json describes, without its dropout.
func Configure(c spec.Config) transformer.Config {
	return transformer.Config{
		Vocabulary: c.Vocabulary, Positions: c.Positions, Layers: c.Layers, Width: c.Width, Heads: c.Heads, FeedForward: c.FeedForward,
		AttentionDropout: c.AttentionDropout, ActivationDropout: c.ActivationDropout, Start: c.End, End: c.End,
		BART: true, Tied: true, PreNorm: c.Kind == "mbart", Gelu: c.Activation == "gelu", Unscaled: !c.Scaled,
	}
}
