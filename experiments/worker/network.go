package worker

import (
	"errors"

	"anuvad/engine/search"
	"anuvad/engine/subword"
	"anuvad/engine/tensor"
	"anuvad/experiments/recipe"
	"anuvad/models/captioner"
	"anuvad/models/transformer"
)

// network is a model as the training loop and the search see it.
type network interface {
	parameters() *tensor.Parameters
	// initialise sets the first weights, for training on the task.
	initialise(seed uint64, task *examples) error
	// longest is the most pieces in a source or a target.
	longest() int
	// forced counts the pieces that the model puts before a target by itself.
	forced() int
	// SharesQueue reports whether begin may be given a search.Queue.
	SharesQueue() bool
	close()
	loss(s *tensor.Scope, pairs []transformer.Pair) tensor.Later
	begin(s *tensor.Scope, pairs []transformer.Pair, settings search.Settings) search.Stepper
}

// aligner is a network that has a source to attend to.
type aligner interface {
	Alignment(s *tensor.Scope, pair transformer.Pair) [][]float32
}

type translator struct{ *transformer.Model }

func newTranslator(resolved recipe.Resolved, vocabulary int) translator {
	shape := resolved.Model
	return translator{transformer.New(transformer.Config{
		Vocabulary: vocabulary, Positions: shape.Positions, Start: subword.Start, End: subword.End,
		Layers: shape.Layers, Width: shape.Width, Heads: shape.Heads, FeedForward: shape.FeedForward, Dropout: shape.Dropout,
		AttentionDropout: shape.Dropout, ActivationDropout: shape.Dropout, PreNorm: shape.Norm == "pre", Tied: shape.Tied,
		Tags: transformer.Tags{Source: shape.TagsSource(), Target: shape.TagsTarget(), AsTokens: shape.TagStyle == "token",
			Languages: len(resolved.Languages)},
	})}
}

func (t translator) parameters() *tensor.Parameters { return t.Parameters }

func (t translator) initialise(seed uint64, _ *examples) error { return t.Parameters.Initialise(seed) }

func (t translator) longest() int { return t.Longest() }

func (t translator) forced() int { return t.Forced() }

func (t translator) close() {
	t.Parameters.Close()
	t.Base.Close()
}

func (t translator) loss(s *tensor.Scope, pairs []transformer.Pair) tensor.Later {
	return t.Loss(s, pairs)
}

func (t translator) begin(s *tensor.Scope, pairs []transformer.Pair, settings search.Settings) search.Stepper {
	if settings.Queue != nil {
		return t.Queue(s, pairs, settings.Queue.Window, settings.Beam*settings.MaxPieces)
	}
	return t.Begin(s, pairs, len(pairs)*settings.Beam*settings.MaxPieces)
}

// describer is the captioner. The source of each of its pairs is one number: a place in what its eye has seen.
type describer struct {
	*captioner.Model
	eye       *eye
	positions int
}

func newDescriber(shape recipe.Model, vocabulary int, e *eye) describer {
	return describer{eye: e, positions: shape.Positions, Model: captioner.New(captioner.Config{
		Vocabulary: vocabulary, Cells: e.Grid * e.Grid, Channels: e.encoder.Channels,
		Fused: e.Fused(), Alpha: e.Alpha, Start: subword.Start, End: subword.End,
		Layers: shape.Layers, Width: shape.Width, Dropout: shape.Dropout,
	})}
}

func (d describer) parameters() *tensor.Parameters { return d.Parameters }

func (d describer) initialise(seed uint64, task *examples) error {
	pairs := make([]transformer.Pair, task.count)
	for i := range pairs {
		var err error
		if pairs[i], err = task.pair(i); err != nil {
			return err
		}
	}
	return errors.Join(d.Parameters.Initialise(seed), d.Centre(d.examples(pairs)))
}

func (d describer) longest() int { return d.positions - 1 }

func (describer) forced() int { return 0 }

func (describer) SharesQueue() bool { return false }

func (d describer) close() { d.Parameters.Close() }

func (d describer) examples(pairs []transformer.Pair) []captioner.Example {
	examples := make([]captioner.Example, len(pairs))
	for i, pair := range pairs {
		examples[i] = captioner.Example{Features: d.eye.sights[pair.Source[0]].features, Caption: pair.Target}
	}
	return examples
}

func (d describer) loss(s *tensor.Scope, pairs []transformer.Pair) tensor.Later {
	return d.Loss(s, d.examples(pairs))
}

func (d describer) begin(s *tensor.Scope, pairs []transformer.Pair, settings search.Settings) search.Stepper {
	return d.Begin(s, d.examples(pairs), len(pairs)*settings.Beam)
}
