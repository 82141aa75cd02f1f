package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"anuvad/experiments/metrics"
)

// Neighbour is a training pair that is like a sentence. Its source's words are Found where the sentence's source has
// them too. Its target's are Extra where an output has them wrongly, and Unique where the reference has them and some
// output does not: that is how a pair shows that it taught an error, or should have prevented one.
type Neighbour struct {
	Corpus     string   `json:"corpus"`
	Line       int      `json:"line"`
	Copies     int      `json:"copies"`     // in that corpus, the first being on Line
	Similarity float64  `json:"similarity"` // chrF of the sources or, without them, of target and reference
	Source     Text     `json:"source,omitzero"`
	Target     Text     `json:"target"`
	OnlyFor    []string `json:"only_for,omitempty"`  // the runs that trained on it, if some did not
	Synthetic  string   `json:"synthetic,omitempty"` // the parts of the row that a model wrote
}

// Origin says where the pair is, as in "vg line 12, 3 copies".
func (n Neighbour) Origin() string {
	origin := fmt.Sprintf("%s line %d", n.Corpus, n.Line)
	if n.Synthetic != "" {
		origin += ", synthetic " + n.Synthetic
	}
	if n.Copies > 1 {
		origin += fmt.Sprintf(", %d copies", n.Copies)
	}
	if len(n.OnlyFor) > 0 {
		origin += ", only for " + strings.Join(n.OnlyFor, " and ")
	}
	return origin
}

const (
	// shortlist is how many different pairs the index puts forward, to be ranked by chrF, which sees word order too.
	shortlist = 100
	// maxRead bounds the pairs that are read to fill the shortlist and count its copies.
	maxRead = 5000
)

// Nearest returns up to count training pairs that are like sentence i, the most alike first.
func (c *Comparison) Nearest(i, count int) ([]Neighbour, error) {
	if err := c.needTraining(); err != nil {
		return nil, err
	}
	t := c.training
	pairs, copies, err := t.shortlist(i, max(count, shortlist))
	if err != nil {
		return nil, err
	}
	sides := make([]string, len(pairs))
	for k, pair := range pairs {
		if sides[k] = fold(pair.target); t.bySource {
			sides[k] = fold(pair.source)
		}
	}
	alike, err := metrics.Scorer{Metric: metrics.ChrF}.Measure(sides, slices.Repeat([]string{fold(t.side.line(i))}, len(pairs)))
	if err != nil {
		return nil, err
	}
	sourceLooks, targetLooks := c.looks(i)
	neighbours := make([]Neighbour, len(pairs))
	for k, pair := range pairs {
		from := t.corpora[pair.corpus]
		neighbours[k] = Neighbour{
			Corpus: from.name, Synthetic: from.synthetic, Line: pair.line, Copies: copies[k], Similarity: alike.Sentence(k),
			Target: c.paint(pair.target, targetLooks), OnlyFor: c.onlyFor(from),
		}
		if !from.targetsOnly {
			neighbours[k].Source = c.paint(pair.source, sourceLooks)
		}
	}
	slices.SortStableFunc(neighbours, func(a, b Neighbour) int { return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), b.Copies-a.Copies) })
	return neighbours[:min(count, len(neighbours))], nil
}

func (t *trainingIndex) shortlist(i, size int) (pairs []storedPair, copies []int, err error) {
	candidates := t.index.search(t.folded.unify(t.side.words(i)))
	candidates = candidates[:min(len(candidates), maxRead)]
	if same := t.copies[i]; same > 0 { // the index misses it if all its words are common
		others := slices.DeleteFunc(candidates, func(c candidate) bool { return c.pair == same-1 })
		candidates = slices.Insert(others, 0, candidate{pair: same - 1})
	}
	places := map[storedPair]int{}
	for k, next := range candidates {
		if len(pairs) >= size && next.score != candidates[k-1].score { // copies score alike, so all have been counted
			break
		}
		pair, err := t.store.get(next.pair)
		if err != nil {
			return nil, nil, err
		}
		text := storedPair{corpus: pair.corpus, source: pair.source, target: pair.target}
		if at, known := places[text]; known {
			copies[at]++
		} else {
			places[text], pairs, copies = len(pairs), append(pairs, pair), append(copies, 1)
		}
	}
	return pairs, copies, nil
}

// looks says how a neighbour's words are to show, by their folded text.
func (c *Comparison) looks(i int) (source, target map[string]Piece) {
	source, target = map[string]Piece{}, map[string]Piece{}
	if c.source != nil {
		for _, w := range c.source.words(i) {
			source[fold(c.lexicon.text(w))] = Piece{Found: true}
		}
	}
	reference, outputs := c.differences(i)
	for s, system := range c.Systems {
		for at, w := range system.output.words(i) {
			if outputs[s][at] == Extra {
				target[fold(c.lexicon.text(w))] = Piece{Kind: Extra}
			}
		}
	}
	for at, w := range c.target().words(i) { // last, since a word that is only repeated is not a wrong one
		if text := fold(c.lexicon.text(w)); reference[at] != "" {
			target[text] = Piece{Kind: Unique}
		} else if target[text].Kind == Extra {
			delete(target, text)
		}
	}
	return source, target
}

func (c *Comparison) paint(line string, looks map[string]Piece) Text {
	var words []Piece
	for _, text := range c.Tokenizer.Words(line) {
		piece := looks[fold(text)]
		if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPunct(r) }) {
			piece = Piece{} // a shared comma explains nothing
		}
		piece.Text = text
		words = append(words, piece)
	}
	return locate(line, words)
}

func (c *Comparison) onlyFor(from trainingCorpus) (letters []string) {
	runs := 0
	for _, system := range c.Systems {
		if system.isRun {
			runs++
		}
	}
	if len(from.systems) < runs {
		for _, s := range from.systems {
			letters = append(letters, Letter(s))
		}
	}
	return letters
}
