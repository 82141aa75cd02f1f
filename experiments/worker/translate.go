package worker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"anuvad/engine/search"
	"anuvad/engine/subword"
	"anuvad/engine/tensor"
	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/models/transformer"
)

// How many hypotheses are searched at once, unless a request says otherwise.
const (
	cpuHypotheses = 192
	gpuHypotheses = 1024
	gpuCacheBytes = 4 << 30 // of their keys and values
)

// searchSettings returns the recipe's, with another beam unless that is 0.
func (s *system) searchSettings(beam int) search.Settings {
	for id := int32(len(s.unwritable)); int(id) < s.vocabulary.Size(); id++ {
		s.unwritable = append(s.unwritable, id != subword.End && !s.vocabulary.Writable(id))
	}
	banned, first := slices.Clone(s.unwritable), slices.Clone(s.unwritable)
	first[subword.End] = !s.recipe.Model.WritesObjectTags() // a sentence never translates to nothing
	decode := s.recipe.Decode
	return search.Settings{Beam: cmp.Or(beam, decode.Beam), MaxPieces: min(decode.MaxPieces, s.model.longest()),
		LengthPenalty: decode.LengthPenalty, Forced: s.model.forced(), StopsEarly: s.recipe.Model.IsMBART(),
		Start: subword.Start, End: subword.End, Banned: banned, BannedFirst: first}
}

// search finds each pair's translations that start with its Target, in batches of similar length.
func (s *system) search(pairs []transformer.Pair, settings search.Settings, batch int) ([][]search.Hypothesis, error) {
	if batch == 0 {
		shape := s.recipe.Model
		batch = max(1, min(gpuHypotheses, gpuCacheBytes/(8*shape.Width*shape.Layers*settings.MaxPieces))/settings.Beam)
		if s.backend.Device == tensor.CPU {
			batch = max(1, min(cpuHypotheses/settings.Beam, (len(pairs)+s.backend.Threads-1)/s.backend.Threads))
		}
	}
	order := make([]int, len(pairs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(pairs[b].Source) - len(pairs[a].Source) })
	batches, results := slices.Collect(slices.Chunk(order, batch)), make([][]search.Hypothesis, len(pairs))
	if s.model.SharesQueue() && len(batches) > s.backend.Threads {
		batches, settings.Queue = slices.Repeat([][]int{order}, s.backend.Threads), &search.Queue{Window: batch}
	}
	err := s.backend.Spread(len(batches), func(b int) error {
		var chosen []transformer.Pair
		var prefixes [][]int32
		for _, i := range batches[b] {
			chosen, prefixes = append(chosen, pairs[i]), append(prefixes, pairs[i].Target)
		}
		return s.backend.Run(func(scope *tensor.Scope) {
			for j, found := range search.Run(scope, s.model.begin(scope, chosen, settings), prefixes, settings) {
				if found != nil {
					results[batches[b][j]] = found
				}
			}
		})
	})
	if batch = min(batch, len(pairs)); tensor.OutOfMemory(err) && batch > 1 {
		settings.Queue = nil
		return s.search(pairs, settings, batch/2)
	}
	return results, err
}

// parts is what the model reads of an input: nothing, the whole or, if that is too long, parts that cover it.
func (s *system) parts(in input) [][]int32 {
	source, longest := s.read(in), s.model.longest()
	switch {
	case len(source) == 0:
		return nil
	case len(source) > longest && s.recipe.Model.ReadsObjectTags():
		return s.taggedParts(in)
	case s.recipe.Model.WritesObjectTags(): // a photo has one list of tags
		return s.cut(source, longest)[:1]
	}
	return s.cut(source, longest)
}

// cut parts a source between words.
func (s *system) cut(source []int32, longest int) (parts [][]int32) {
	for len(source) > longest {
		cut := longest
		for cut > 0 && !s.vocabulary.StartsWord(source[cut]) {
			cut--
		}
		cut = cmp.Or(cut, longest)
		parts, source = append(parts, source[:cut]), source[cut:]
	}
	return append(parts, source)
}

// translate gives one translation for each input, and a blank one where there is nothing to read.
func (s *system) translate(d corpus.Direction, inputs []input, beam, batch int) ([]messages.Translation, error) {
	var pairs []transformer.Pair
	var owners []int
	for i, in := range inputs {
		for _, part := range s.parts(in) {
			pairs, owners = append(pairs, s.pair(d, part, nil)), append(owners, i)
		}
	}
	settings := s.searchSettings(beam)
	settings.BestOnly = true
	results, err := s.search(pairs, settings, batch)
	if err != nil {
		return nil, err
	}
	translations, texts := make([]messages.Translation, len(inputs)), make([][]string, len(inputs))
	for j, found := range results {
		if len(found) == 0 {
			return nil, errNoOutput
		}
		i := owners[j]
		texts[i] = append(texts[i], s.decode(found[0].Pieces, d.To))
		translations[i].Unfinished = translations[i].Unfinished || !found[0].Ended
	}
	for i := range translations {
		translations[i].Text = strings.Join(texts[i], " ")
		if s.recipe.Model.WritesObjectTags() {
			translations[i].Text = tagList(texts[i])
		}
	}
	return translations, nil
}

var errNoOutput = fmt.Errorf("the model's predictions are %w", tensor.ErrNotFinite)

// translateText translates with the recipe's own settings.
func (s *system) translateText(d corpus.Direction, inputs []input) ([]string, error) {
	return new(overlong).translate(s, d, inputs)
}
