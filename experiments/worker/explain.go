package worker

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"anuvad/engine/search"
	"anuvad/engine/subword"
	"anuvad/engine/tensor"
	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/models/transformer"
)

// Alternatives may part at any of a word's first pieces, as inflections do, and are followed up to longestWord.
const (
	branchingPieces = 4
	longestWord     = 24
)

// span is the pieces from start up to end.
type span struct{ start, end int }

// words groups pieces at spaces. A run of spaces joins the word after it.
func (s *system) words(pieces []int32) (spans []span) {
	for i, piece := range pieces {
		last := len(spans) - 1
		if i == 0 || s.vocabulary.StartsWord(piece) && strings.TrimSpace(s.vocabulary.Decode(pieces[spans[last].start:i])) != "" {
			spans = append(spans, span{i, i + 1})
		} else {
			spans[last].end++
		}
	}
	return spans
}

func (s *system) word(pieces []int32, language string) messages.Word {
	word := messages.Word{Text: strings.TrimSpace(s.decode(pieces, language))}
	for _, piece := range pieces {
		word.Pieces = append(word.Pieces, s.vocabulary.Piece(piece))
	}
	return word
}

func probability(logProbabilities []float32) float64 {
	sum := 0.0
	for _, logProbability := range logProbabilities {
		sum += float64(logProbability)
	}
	return math.Exp(sum)
}

// atWordStart lets the first free piece only begin a word or, if it may, end the sentence.
func (s *system) atWordStart(settings search.Settings, mayEnd bool) search.Settings {
	settings.BannedFirst = slices.Clone(settings.Banned)
	for id := range int32(len(settings.Banned)) {
		settings.BannedFirst[id] = settings.Banned[id] || !s.vocabulary.StartsWord(id)
	}
	settings.BannedFirst[subword.End] = !mayEnd
	return settings
}

// inspect translates one line under a request that forces a prefix, or asks how the output came about.
func (s *system) inspect(d corpus.Direction, in input, request messages.Request) (t messages.Translation, err error) {
	if strings.TrimSpace(in.sentence) == "" {
		return t, nil
	}
	pair, settings := s.pair(d, s.read(in), s.encode(strings.TrimSpace(request.Prefix))), s.searchSettings(request.Beam)
	if len(pair.Source) > s.model.longest() {
		return t, fmt.Errorf("the sentence has %d pieces and this model reads %d at once: shorten it, or use `anuvad translate`, which works in parts",
			len(pair.Source), s.model.longest())
	}
	if len(pair.Target) >= settings.MaxPieces {
		return t, fmt.Errorf("the forced words have %d pieces, and outputs end at %d", len(pair.Target), settings.MaxPieces)
	}
	if len(pair.Target) > 0 {
		settings = s.atWordStart(settings, true)
	}
	results, err := s.search([]transformer.Pair{pair}, settings, 0)
	if err != nil || len(results[0]) == 0 {
		return t, cmp.Or(err, errNoOutput)
	}
	best := results[0][0]
	t = messages.Translation{Text: s.decode(best.Pieces, d.To), Unfinished: !best.Ended}
	if request.Alternatives > 0 {
		if t.Alternatives, err = s.alternatives(pair, d.To, request.Alternatives); err != nil {
			return t, err
		}
	}
	if request.Explain {
		for _, h := range results[0] {
			t.NBest = append(t.NBest, messages.Candidate{Text: s.decode(h.Pieces, d.To), Probability: math.Exp(h.LogProbability)})
		}
		t.SourceWords, t.Words, err = s.align(d, in, pair.Source, best)
	}
	return t, err
}

// align cuts the source and an output into words, and gives each output word its confidence and attention.
func (s *system) align(d corpus.Direction, in input, source []int32, output search.Hypothesis) (sourceWords, words []messages.Word, err error) {
	var attention [][]float32 // [output pieces][source pieces]
	err = s.backend.Run(func(scope *tensor.Scope) {
		attention = s.model.(aligner).Alignment(scope, s.pair(d, source, output.Pieces))
	})
	if err != nil {
		return nil, nil, err
	}
	sourceSpans, sourceWords := s.sourceWords(in, source, d.From)
	for _, to := range s.words(output.Pieces) {
		word, total := s.word(output.Pieces[to.start:to.end], d.To), math.SmallestNonzeroFloat64
		word.Confidence, word.Attention = probability(output.LogProbabilities[to.start:to.end]), make([]float64, len(sourceSpans))
		for _, row := range attention[to.start:to.end] {
			for i, from := range sourceSpans {
				for _, weight := range row[from.start:from.end] {
					word.Attention[i], total = word.Attention[i]+float64(weight), total+float64(weight)
				}
			}
		}
		for i := range word.Attention {
			word.Attention[i] /= total // what went to the source's end and its tags is shared out
		}
		words = append(words, word)
	}
	return sourceWords, words, nil
}

// beginnings extends the pair's Target with the likeliest beginnings of one word, count of each length.
func (s *system) beginnings(pair transformer.Pair, count int) (pairs []transformer.Pair, err error) {
	settings := s.atWordStart(s.searchSettings(count), false)
	for id := range int32(len(settings.Banned)) {
		settings.Banned[id] = settings.Banned[id] || id == subword.End || s.vocabulary.StartsWord(id)
	}
	longest := min(settings.MaxPieces, len(pair.Target)+branchingPieces)
	for settings.MaxPieces = len(pair.Target) + 1; settings.MaxPieces <= longest; settings.MaxPieces++ {
		found, err := s.search([]transformer.Pair{pair}, settings, 0)
		if err != nil {
			return nil, err
		}
		for _, beginning := range found[0] {
			pairs = append(pairs, pair)
			pairs[len(pairs)-1].Target = beginning.Pieces
		}
	}
	return pairs, nil
}

// alternatives completes greedily the likeliest beginnings of the word after the pair's Target.
func (s *system) alternatives(pair transformer.Pair, language string, count int) (candidates []messages.Candidate, err error) {
	pairs, err := s.beginnings(pair, count)
	if err != nil {
		return nil, err
	}
	forced, rest := len(pair.Target), s.searchSettings(1)
	rest.BannedFirst, rest.MaxPieces = rest.Banned, min(rest.MaxPieces, forced+longestWord)
	results, err := s.search(pairs, rest, 0)
	for _, found := range slices.Concat(results...) {
		end := forced + s.words(found.Pieces[forced:])[0].end
		text := s.word(found.Pieces[forced:end], language).Text
		candidates = append(candidates, messages.Candidate{Text: text, Probability: probability(found.LogProbabilities[forced:end])})
	}
	slices.SortStableFunc(candidates, func(a, b messages.Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	seen := map[string]bool{"": true}
	candidates = slices.DeleteFunc(candidates, func(c messages.Candidate) bool {
		repeated := seen[c.Text]
		seen[c.Text] = true
		return repeated
	})
	return candidates[:min(count, len(candidates))], err
}
