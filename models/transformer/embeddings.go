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

// Pair is a sentence and its translation, without start or end pieces, and the numbers of their languages.
type Pair struct {
	Source, Target []int32
	From, To       int32
}

func (m *Model) declareEmbeddings() {
	sourceEntries := m.Vocabulary
	switch tagged := m.Tags.Source || m.Tags.Target; {
	case tagged && m.Tags.AsTokens:
		sourceEntries += m.Tags.Languages
	case tagged:
		m.language = layers.Embedding(m.Parameters, "language", m.Tags.Languages, m.Width)
	}
	m.source = layers.Embedding(m.Parameters, "source", sourceEntries, m.Width)
	m.target = layers.Embedding(m.Parameters, "target", m.Vocabulary, m.Width)
	m.position = layers.Embedding(m.Parameters, "position", m.Positions, m.Width)
}

func (m *Model) embed(s *tensor.Scope, table *tensor.Parameter, text *side, tagged bool) tensor.Tensor {
	terms := []tensor.Lookup{
		{Table: table, Rows: text.pieces, Scale: math.Sqrt(float64(m.Width))},
		{Table: m.position, Rows: text.positions, Scale: 1},
	}
	if tagged && !m.Tags.AsTokens {
		terms = append(terms, tensor.Lookup{Table: m.language, Rows: text.languages, Scale: 1})
	}
	return s.Embed(terms...).Dropout(m.Dropout)
}

func (m *Model) tagTokens(pair Pair) (tokens []int32) {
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
	sentences                    [][]int32 // each sentence's rows
}

func (text *side) add(language int32, firstPosition int, pieces ...int32) {
	rows := make([]int32, len(pieces))
	for i := range pieces {
		rows[i] = int32(len(text.pieces) + i)
		text.positions = append(text.positions, int32(firstPosition+i))
		text.languages = append(text.languages, language)
	}
	text.pieces, text.sentences = append(text.pieces, pieces...), append(text.sentences, rows)
}

func (m *Model) sources(pairs []Pair) *side {
	text := new(side)
	for _, pair := range pairs {
		text.add(pair.From, 0, slices.Concat(m.tagTokens(pair), pair.Source, []int32{m.End})...)
	}
	return text
}

func (m *Model) targets(pairs []Pair) *side {
	text := new(side)
	for _, pair := range pairs {
		text.add(pair.To, 0, slices.Concat([]int32{m.Start}, pair.Target)...)
	}
	return text
}
