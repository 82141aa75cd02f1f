package analysis

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
)

// A trainingIndex relates the sentences of a comparison to the training data. Sentences and pairs meet by their
// sources or, where either lacks them, by reference and target.
type trainingIndex struct {
	corpora  []trainingCorpus
	bySource bool
	side     *column  // the comparison's half of that
	folded   grouping // the index does not count letter case or encoding
	index    invertedIndex
	store    *pairStore
	copies   []uint32 // by sentence: the first pair that is the same sentence, plus 1
}

func (t *trainingIndex) seen(i int) bool { return t.copies[i] > 0 }

func (c *Comparison) needTraining() error {
	switch {
	case c.training != nil:
		return nil
	case c.trainingProblem != nil:
		return c.trainingProblem
	}
	return errors.New("there is no training data: compare a run, or name the data with --train")
}

// readTraining reads the data that the request names, or else the runs' own. Only the first must be readable: a run
// folder that was copied to another machine is still worth comparing.
func (c *Comparison) readTraining(ctx context.Context, request Request, in *inputs) error {
	if request.SkipTraining {
		return nil
	}
	var corpora []trainingCorpus
	for _, path := range request.Training {
		found, err := c.namedCorpora(path, in.direction)
		if err != nil {
			return err
		}
		corpora = append(corpora, found...)
	}
	if len(request.Training) > 0 {
		return c.indexTraining(ctx, corpora)
	}
	corpora, err := runCorpora(in)
	if err == nil && len(corpora) > 0 {
		err = c.indexTraining(ctx, corpora)
	}
	if err != nil {
		c.trainingProblem = errors.New("the training data cannot be read: " + err.Error() + "; --train names a copy")
		c.notice(c.trainingProblem.Error())
	}
	return nil
}

// indexTraining makes one pass over the corpora, and keeps none of their text in memory.
func (c *Comparison) indexTraining(ctx context.Context, corpora []trainingCorpus) (err error) {
	t := &trainingIndex{corpora: corpora, side: c.target(), copies: make([]uint32, c.Len())}
	if t.store, err = newPairStore(); err != nil {
		return err
	}
	if t.bySource = c.source != nil && !slices.ContainsFunc(corpora, func(tc trainingCorpus) bool { return tc.targetsOnly }); t.bySource {
		t.side = c.source
	}
	pass := newTrainingPass(c, t)
	for number, tc := range corpora {
		err := tc.each(func(row corpus.Row) error {
			pass.add(row)
			return errors.Join(t.store.add(storedPair{number, row.Line, row.Source, row.Target}), ctx.Err())
		})
		if err != nil {
			return errors.Join(err, t.store.file.Close())
		}
	}
	if err := t.store.finish(); err != nil {
		return err
	}
	c.training, c.frequency = t, make([]int32, len(pass.spelling))
	for w, group := range pass.spelling {
		c.frequency[w] = pass.counts[group]
	}
	return nil
}

// A trainingPass is what indexing needs only while it reads.
type trainingPass struct {
	*trainingIndex
	split func(line string) []string

	// A model is trained on one spelling, so a word counts however the corpus encodes it.
	spelling   grouping
	bySpelling func(string) (word, bool)
	counts     []int32

	byFold func(string) (word, bool)
	unseen map[uint64][]int // sentences, by the hash of their folded words
	hash   maphash.Hash
	known  []word
}

func newTrainingPass(c *Comparison, t *trainingIndex) *trainingPass {
	p := &trainingPass{trainingIndex: t, split: c.Tokenizer.Splitter(), unseen: map[uint64][]int{}}
	p.spelling, p.bySpelling = c.lexicon.group(indic.Unify)
	t.folded, p.byFold = c.lexicon.group(fold)
	p.counts, t.index.postings = make([]int32, len(p.spelling)), make([]*postings, len(t.folded))
	for i := range c.Len() {
		if words := t.side.words(i); len(words) > 0 {
			hash := p.sum(t.folded.unify(words))
			p.unseen[hash] = append(p.unseen[hash], i)
		}
	}
	return p
}

func (p *trainingPass) sum(words []word) uint64 {
	p.hash.Reset()
	for _, w := range words {
		maphash.WriteComparable(&p.hash, w)
	}
	return p.hash.Sum64()
}

func (p *trainingPass) add(row corpus.Row) {
	for _, text := range p.split(indic.Unify(row.Target)) {
		if group, known := p.bySpelling(text); known {
			p.counts[group]++
		}
	}
	side := row.Target
	if p.bySource {
		side = row.Source
	}
	texts := p.split(fold(side))
	p.known = p.known[:0]
	for _, text := range texts {
		if group, known := p.byFold(text); known {
			p.known = append(p.known, group)
		}
	}
	p.index.add(p.known, len(texts))
	if len(p.known) == len(texts) {
		hash := p.sum(p.known)
		for _, i := range p.unseen[hash] {
			p.copies[i] = uint32(len(p.index.lengths))
		}
		delete(p.unseen, hash)
	}
}
