// Package recipe turns a TOML recipe into a plan: the runs that it asks for, each with everything resolved.
package recipe

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Settings are the keys that the engine honours.
type Settings struct {
	Seed       int64      `toml:"seed" json:"seed"`
	Vocabulary Vocabulary `toml:"vocabulary" json:"vocabulary"`
	Model      Model      `toml:"model" json:"model"`
	Region     Region     `toml:"region" json:"region"`
	Train      Train      `toml:"train" json:"train"`
	Decode     Decode     `toml:"decode" json:"decode"`
}

// Vocabulary is one SentencePiece model for both sides.
type Vocabulary struct {
	Kind string `toml:"kind" json:"kind"` // unigram, bpe or word
	Size int    `toml:"size" json:"size"` // at most
	Trim bool   `toml:"trim" json:"trim"` // of a pretrained vocabulary, keep only the pieces in the data's scripts
}

// Model is the shape of the network. The captioner's LSTM has only Layers, Width and Dropout.
type Model struct {
	Kind         string  `toml:"kind" json:"kind"`     // transformer, mbart or captioner
	Layers       int     `toml:"layers" json:"layers"` // in each stack
	Width        int     `toml:"width" json:"width"`
	Heads        int     `toml:"heads" json:"heads"`
	FeedForward  int     `toml:"feed_forward" json:"feed_forward"`
	Dropout      float64 `toml:"dropout" json:"dropout"`
	Positions    int     `toml:"positions" json:"positions"`         // longest sentence, in pieces
	LanguageTags string  `toml:"language_tags" json:"language_tags"` // none, source, target or both
	TagStyle     string  `toml:"tag_style" json:"tag_style"`         // embedding or token
	ObjectTags   string  `toml:"object_tags" json:"object_tags"`     // none, input or output
	Norm         string  `toml:"norm" json:"norm"`                   // post or pre
	Tied         bool    `toml:"tied" json:"tied"`                   // one table embeds both sides and makes the logits
	SourceCase   string  `toml:"source_case" json:"source_case"`     // kept or lower
	Pretrained   string  `toml:"pretrained" json:"pretrained"`       // an mBART's Hugging Face name, or its folder
	Tune         string  `toml:"tune" json:"tune"`                   // which of its weights learn: all, lora or none
	LoRARank     int     `toml:"lora_rank" json:"lora_rank"`
}

// IsMBART reports whether the model starts from pretrained weights, and takes its shape and vocabulary from them.
func (m Model) IsMBART() bool { return m.Kind == "mbart" }

// Wide reports whether the model is so large that memory, and not the overhead of a step, is what limits it.
func (m Model) Wide() bool { return m.IsMBART() || !m.Captions() && m.layerWeights() > 100e6 }

func (m Model) layerWeights() int { return m.Layers * (12*m.Width*m.Width + 4*m.Width*m.FeedForward) }

// LowersSource reports whether the model reads everything in lower case.
func (m Model) LowersSource() bool { return m.SourceCase == "lower" }

// RewritesSource reports whether the model reads other text than a row's source as it stands.
func (m Model) RewritesSource() bool { return m.ObjectTags != "none" || m.LowersSource() }

// ReadsObjectTags reports whether a photo's tags follow each source sentence.
func (m Model) ReadsObjectTags() bool { return m.ObjectTags == "input" }

// WritesObjectTags reports whether the model guesses a photo's tags from a sentence and its translation.
func (m Model) WritesObjectTags() bool { return m.ObjectTags == "output" }

// Captions reports whether the model reads regions of photos, and not sentences.
func (m Model) Captions() bool { return m.Kind == "captioner" }

// Region is what the captioner sees of a region.
type Region struct {
	Encoder string  `toml:"encoder" json:"encoder"` // a ResNet's Hugging Face name, or its folder
	Input   string  `toml:"input" json:"input"`     // fused or crop
	Side    int     `toml:"side" json:"side"`       // in pixels, of the square that the photo is resized to; a crop gets half
	Grid    int     `toml:"grid" json:"grid"`       // cells along each side that features are pooled to
	Alpha   float64 `toml:"alpha" json:"alpha"`     // the region's weight against the whole photo's
}

// Fused reports whether the captioner sees the whole photo too.
func (r Region) Fused() bool { return r.Input == "fused" }

// TagsSource reports whether the model is told the language of its input.
func (m Model) TagsSource() bool { return m.LanguageTags == "source" || m.LanguageTags == "both" }

// TagsTarget reports whether the model is told which language to write.
func (m Model) TagsTarget() bool { return m.LanguageTags == "target" || m.LanguageTags == "both" }

// Train is the optimiser and the stopping rule.
type Train struct {
	BatchSentences    int     `toml:"batch_sentences" json:"batch_sentences"`
	LearningRate      float64 `toml:"learning_rate" json:"learning_rate"`
	RateCut           float64 `toml:"rate_cut" json:"rate_cut"` // 0: a constant rate
	WarmupSteps       int     `toml:"warmup_steps" json:"warmup_steps"`
	Decay             string  `toml:"decay" json:"decay"` // of the rate, after the warm-up: none, inverse_sqrt or linear
	Beta2             float64 `toml:"beta2" json:"beta2"`
	WeightDecay       float64 `toml:"weight_decay" json:"weight_decay"` // AdamW's
	LabelSmoothing    float64 `toml:"label_smoothing" json:"label_smoothing"`
	RDrop             float64 `toml:"rdrop" json:"rdrop"`                 // the weight of the divergence between two passes; 0: one pass
	UnigramAlpha      float64 `toml:"unigram_alpha" json:"unigram_alpha"` // of subword sampling; 0: none
	BPEDropout        float64 `toml:"bpe_dropout" json:"bpe_dropout"`
	SampledSides      string  `toml:"sampled_sides" json:"sampled_sides"`           // both or source
	SourcesPerTarget  int     `toml:"sources_per_target" json:"sources_per_target"` // a target with more is a filler, and is not learnt; 0: no limit
	AverageSteps      int     `toml:"average_steps" json:"average_steps"`           // of the moving average of the weights; 0: none
	PartPieces        int     `toml:"part_pieces" json:"part_pieces"`               // the most of a batch that is worked on at once; 0: what suits the device
	Recompute         bool    `toml:"recompute" json:"recompute"`                   // gradient checkpointing
	ClipNorm          float64 `toml:"clip_norm" json:"clip_norm"`                   // 0: no clipping
	MaxEpochs         int     `toml:"max_epochs" json:"max_epochs"`                 // 0: no limit
	MaxSteps          int     `toml:"max_steps" json:"max_steps"`                   // 0: no limit
	Patience          int     `toml:"patience" json:"patience"`                     // validations without a gain; 0: never stop early
	StopOn            string  `toml:"stop_on" json:"stop_on"`                       // loss or bleu
	ValidateEvery     int     `toml:"validate_every" json:"validate_every"`         // steps; 0: each epoch
	CheckpointSeconds int     `toml:"checkpoint_seconds" json:"checkpoint_seconds"`
	Temperature       float64 `toml:"temperature" json:"temperature"` // of sampling over directions; 1: off
	Precision         string  `toml:"precision" json:"precision"`     // auto, bf16 or fp32
	Threads           int     `toml:"threads" json:"threads"`         // 0 in a recipe lets the plan choose
}

// Outlasts reports whether any limit of the stopping rule is looser than the other's.
func (t Train) Outlasts(other Train) bool {
	looser := func(limit, than int) bool { return than != 0 && (limit == 0 || limit > than) }
	return looser(t.MaxEpochs, other.MaxEpochs) || looser(t.MaxSteps, other.MaxSteps) || looser(t.Patience, other.Patience)
}

// Decode is the search.
type Decode struct {
	Beam          int     `toml:"beam" json:"beam"` // 1: greedy
	MaxPieces     int     `toml:"max_pieces" json:"max_pieces"`
	LengthPenalty float64 `toml:"length_penalty" json:"length_penalty"`
}

// Defaults are what a recipe gets for the keys that it leaves out: the 2021 paper's small Transformer.
func Defaults() Settings {
	return Settings{
		Seed:       1,
		Vocabulary: Vocabulary{Kind: "unigram", Size: 8000},
		Model: Model{
			Kind: "transformer", Layers: 3, Width: 128, Heads: 8, FeedForward: 512, Dropout: 0.1, Positions: 256,
			LanguageTags: "none", TagStyle: "embedding", ObjectTags: "none", Norm: "post", SourceCase: "kept",
			Pretrained: "facebook/mbart-large-50-one-to-many-mmt", Tune: "all", LoRARank: 16,
		},
		Region: Region{Encoder: "microsoft/resnet-50", Input: "fused", Side: 448, Grid: 2, Alpha: 0.66},
		Train: Train{
			BatchSentences: 128, LearningRate: 5e-4, ClipNorm: 1, MaxEpochs: 100, Patience: 5, StopOn: "loss",
			Decay: "none", Beta2: 0.999, CheckpointSeconds: 600, Temperature: 1, Precision: "auto", SampledSides: "both",
		},
		Decode: Decode{Beam: 1, MaxPieces: 100, LengthPenalty: 1},
	}
}

// Check refuses the first bad value, by its key.
func (s Settings) Check() error {
	m, t, d := s.Model, s.Train, s.Decode
	for _, err := range []error{
		within("seed", s.Seed, 0, math.MaxUint32),
		oneOf("vocabulary.kind", s.Vocabulary.Kind, "unigram", "bpe", "word"),
		within("vocabulary.size", s.Vocabulary.Size, 16, 1_000_000),
		oneOf("model.kind", m.Kind, "transformer", "mbart", "captioner"),
		within("model.layers", m.Layers, 1, 100),
		within("model.width", m.Width, 2, 16384),
		within("model.heads", m.Heads, 1, 256),
		within("model.feed_forward", m.FeedForward, 1, 65536),
		within("model.dropout", m.Dropout, 0, 0.99),
		within("model.positions", m.Positions, 8, 16384),
		oneOf("model.language_tags", m.LanguageTags, "none", "source", "target", "both"),
		oneOf("model.tag_style", m.TagStyle, "embedding", "token"),
		oneOf("model.object_tags", m.ObjectTags, "none", "input", "output"),
		oneOf("model.norm", m.Norm, "post", "pre"),
		oneOf("model.source_case", m.SourceCase, "kept", "lower"),
		oneOf("model.tune", m.Tune, "all", "lora", "none"),
		within("model.lora_rank", m.LoRARank, 1, 1024),
		oneOf("region.input", s.Region.Input, "fused", "crop"),
		within("region.side", s.Region.Side, 64, 2048),
		within("region.grid", s.Region.Grid, 1, 7),
		within("region.alpha", s.Region.Alpha, 0, 1),
		within("train.batch_sentences", t.BatchSentences, 1, 100_000),
		within("train.learning_rate", t.LearningRate, 1e-12, 1e30),
		within("train.rate_cut", t.RateCut, 0, 0.9),
		within("train.warmup_steps", t.WarmupSteps, 0, math.MaxInt32),
		oneOf("train.decay", t.Decay, "none", "inverse_sqrt", "linear"),
		within("train.beta2", t.Beta2, 0.5, 0.99999),
		within("train.weight_decay", t.WeightDecay, 0, 10),
		within("train.label_smoothing", t.LabelSmoothing, 0, 0.9),
		within("train.rdrop", t.RDrop, 0, 100),
		within("train.unigram_alpha", t.UnigramAlpha, 0, 2),
		within("train.bpe_dropout", t.BPEDropout, 0, 0.9),
		oneOf("train.sampled_sides", t.SampledSides, "both", "source"),
		within("train.sources_per_target", t.SourcesPerTarget, 0, 1_000_000),
		within("train.average_steps", t.AverageSteps, 0, 1_000_000),
		within("train.part_pieces", t.PartPieces, 0, 10_000_000),
		within("train.clip_norm", t.ClipNorm, 0, 1e9),
		within("train.max_epochs", t.MaxEpochs, 0, 1_000_000),
		within("train.max_steps", t.MaxSteps, 0, math.MaxInt32),
		within("train.patience", t.Patience, 0, 1_000_000),
		oneOf("train.stop_on", t.StopOn, "loss", "bleu"),
		within("train.validate_every", t.ValidateEvery, 0, math.MaxInt32),
		within("train.checkpoint_seconds", t.CheckpointSeconds, 1, 1_000_000),
		within("train.temperature", t.Temperature, 1, 1000),
		oneOf("train.precision", t.Precision, "auto", "bf16", "fp32"),
		within("train.threads", t.Threads, 0, 1024),
		within("decode.beam", d.Beam, 1, 100),
		within("decode.max_pieces", d.MaxPieces, 1, 16384),
		within("decode.length_penalty", d.LengthPenalty, 0, 10),
	} {
		if err != nil {
			return err
		}
	}
	switch {
	case m.Captions() && m.LanguageTags != "none":
		return fmt.Errorf("model.language_tags = %q is for the Transformer: a captioner writes one language, so set per_direction to true", m.LanguageTags)
	case m.Captions() && m.ObjectTags != "none":
		return fmt.Errorf("model.object_tags = %q is for models that read text, and a captioner reads none", m.ObjectTags)
	case !m.IsMBART() && (m.Tune != "all" || s.Vocabulary.Trim):
		return fmt.Errorf("model.tune and vocabulary.trim are for a pretrained model, and model.kind is %q", m.Kind)
	case m.LowersSource() && m.Kind != "transformer":
		return fmt.Errorf("model.source_case = %q is for a Transformer trained from scratch, and model.kind is %q", m.SourceCase, m.Kind)
	case t.Decay == "inverse_sqrt" && t.WarmupSteps == 0:
		return fmt.Errorf("train.decay = %q counts from the end of the warm-up: set train.warmup_steps", t.Decay)
	case t.Decay == "linear" && t.MaxEpochs == 0 && t.MaxSteps == 0:
		return fmt.Errorf("train.decay = %q needs an end to fall towards: set train.max_epochs or train.max_steps", t.Decay)
	case t.RDrop > 0 && m.Dropout == 0:
		return fmt.Errorf("train.rdrop compares two passes under different dropout, and model.dropout is 0: raise that, or leave train.rdrop out")
	case t.UnigramAlpha > 0 && s.Vocabulary.Kind != "unigram":
		return fmt.Errorf("train.unigram_alpha is for unigram pieces, and vocabulary.kind is %q: with bpe, use train.bpe_dropout", s.Vocabulary.Kind)
	case t.BPEDropout > 0 && s.Vocabulary.Kind != "bpe":
		return fmt.Errorf("train.bpe_dropout is for BPE pieces, and vocabulary.kind is %q: with unigram, use train.unigram_alpha", s.Vocabulary.Kind)
	case m.Captions() && t.SampledSides == "source":
		return fmt.Errorf("train.sampled_sides = %q leaves nothing to sample, as a captioner reads no text: leave it out", t.SampledSides)
	case !m.Captions() && m.Width%m.Heads != 0:
		return fmt.Errorf("model.heads = %d must divide model.width = %d", m.Heads, m.Width)
	case d.MaxPieces > m.Positions-2:
		return fmt.Errorf("decode.max_pieces = %d needs model.positions of at least %d, not %d", d.MaxPieces, d.MaxPieces+2, m.Positions)
	case t.MaxEpochs == 0 && t.MaxSteps == 0 && t.Patience == 0:
		return fmt.Errorf("train.max_epochs, train.max_steps and train.patience are all 0, so training would never end: set one")
	}
	return nil
}

func within[T int | int64 | float64](key string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s = %v must be from %v to %v", key, value, low, high)
}

func oneOf(key, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s = %q must be one of %s", key, value, strings.Join(allowed, ", "))
}
