package transformer

import (
	"math"
	"slices"

	"anuvad/engine/layers"
	"anuvad/engine/tensor"
)

// Tags says which languages the model is told.
type Tags struct {
	Source, Target bool
	// AsTokens puts the tags in front of the source (Johnson et al., 2017), and not into every position.
	// Either way they are no part of the vocabulary, so the model cannot write one.
	AsTokens  bool
	Languages int
}

// Pair is a sentence and its translation, without start or end pieces, and the numbers of their languages: for BART,
// the pieces that are their codes.
type Pair struct {
	Source, Target []int32
	From, To       int32
}

// embedding turns one side's pieces into activations.
type embedding struct {
	pieces, positions *tensor.Parameter
	norm              tensor.Affine // BART's
	tagged            bool
}

// bartOffset is the first position of a sentence. The rows before it were fairseq's for padding.
const bartOffset = 2

func (m *Model) declareEmbeddings() {
	table := func(name string, entries int) *tensor.Parameter {
		return layers.Embedding(m.Base, name, entries, m.Width)
	}
	sourceEntries := m.Vocabulary
	switch tagged := m.Tags.Source || m.Tags.Target; {
	case tagged && m.Tags.AsTokens:
		sourceEntries += m.Tags.Languages
	case tagged:
		m.language, m.source.tagged, m.target.tagged = table("language", m.Tags.Languages), m.Tags.Source, m.Tags.Target
	}
	if m.Tied && sourceEntries == m.Vocabulary {
		m.source.pieces = table("embedding", m.Vocabulary)
		m.target.pieces = m.source.pieces
	} else {
		m.source.pieces, m.target.pieces = table("source", sourceEntries), table("target", m.Vocabulary)
	}
	if !m.BART {
		m.source.positions = table("position", m.Positions)
		m.target.positions = m.source.positions
		return
	}
	m.source.positions, m.source.norm = table("source_position", m.Positions+bartOffset), layers.Norm(m.Base, "source_norm", m.Width)
	m.target.positions, m.target.norm = table("target_position", m.Positions+bartOffset), layers.Norm(m.Base, "target_norm", m.Width)
}

func (m *Model) declareOutput() {
	if !m.Tied {
		m.output = layers.Linear(m.Base, "output", m.Width, m.Vocabulary)
		return
	}
	m.output = tensor.Affine{Weight: m.target.pieces, Bias: m.Base.Declare("output.bias", tensor.Start{}, m.Vocabulary)}
	m.output.Bias.Fixed = m.BART
}

func (m *Model) embed(s *tensor.Scope, e embedding, text *side) tensor.Tensor {
	terms := []tensor.Lookup{
		{Table: e.pieces, Rows: text.pieces, Chosen: text.chosen, Scale: math.Sqrt(float64(m.Width))},
		{Table: e.positions, Rows: text.positions, Scale: 1},
	}
	if m.Unscaled {
		terms[0].Scale = 1
	}
	if e.tagged {
		terms = append(terms, tensor.Lookup{Table: m.language, Rows: text.languages, Scale: 1})
	}
	return normIfAny(s.Embed(terms...), e.norm).Dropout(m.Dropout)
}

// opening is what the decoder is given before a target's pieces.
func (m *Model) opening(pair Pair) []int32 {
	if m.BART {
		return []int32{m.Start, pair.To}
	}
	return []int32{m.Start}
}

// Forced counts the pieces that training predicts before a target's own, and that search takes as given.
func (m *Model) Forced() int { return len(m.opening(Pair{})) - 1 }

// tagTokens is what the encoder is given before a source's pieces.
func (m *Model) tagTokens(pair Pair) (tokens []int32) {
	if m.BART {
		return []int32{pair.From}
	}
	if m.Tags.AsTokens && m.Tags.Source {
		tokens = append(tokens, int32(m.Vocabulary)+pair.From)
	}
	if m.Tags.AsTokens && m.Tags.Target {
		tokens = append(tokens, int32(m.Vocabulary)+pair.To)
	}
	return tokens
}

// Longest is the most pieces that a source or a target may have.
func (m *Model) Longest() int { return m.Positions - 1 - len(m.tagTokens(Pair{})) }

// side is the sources or the targets of a batch, with an entry per row of the activations.
type side struct {
	pieces, positions, languages []int32
	offset                       int           // of every position
	sentences                    [][]int32     // each sentence's rows
	chosen                       *tensor.Beams // stands for pieces, where only a GPU knows them
}

func (m *Model) newSide() *side {
	if m.BART {
		return &side{offset: bartOffset}
	}
	return new(side)
}

func (text *side) add(language int32, firstPosition int, pieces ...int32) {
	rows := make([]int32, len(pieces))
	for i := range pieces {
		rows[i] = int32(len(text.pieces) + i)
		text.positions = append(text.positions, int32(text.offset+firstPosition+i))
		text.languages = append(text.languages, language)
	}
	text.pieces, text.sentences = append(text.pieces, pieces...), append(text.sentences, rows)
}

func (m *Model) sources(pairs []Pair) *side {
	text := m.newSide()
	for _, pair := range pairs {
		text.add(pair.From, 0, slices.Concat(m.tagTokens(pair), pair.Source, []int32{m.End})...)
	}
	return text
}

func (m *Model) targets(pairs []Pair) *side {
	text := m.newSide()
	for _, pair := range pairs {
		text.add(pair.To, 0, slices.Concat(m.opening(pair), pair.Target)...)
	}
	return text
}
