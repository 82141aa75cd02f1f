package audit

import (
	"hash/maphash"
	"slices"

	"anuvad/experiments/corpus"
)

// Overlap counts the rows of a dev or test set that have something in common with the training data for the same two
// languages. Text must be equal but for variant spellings.
type Overlap struct {
	Sources int      `json:"sources"` // in the set's first language
	Targets int      `json:"targets"`
	Pairs   int      `json:"pairs"`
	Photos  int      `json:"photos"`
	Corpora []string `json:"corpora"` // the training corpora involved
	// AnyLanguage counts rows with either side in the training data of any pair, all of which a multilingual model sees.
	AnyLanguage int `json:"any_language"`
}

// A fingerprint has a hash for each part of a row, and 0 for a photo that it lacks.
type fingerprint [4]uint64

const (
	sourceText = iota
	targetText
	wholePair
	photoID
)

var seed = maphash.MakeSeed()

func fingerprintOf(row corpus.Row, d corpus.Direction) fingerprint {
	hash := func(kind, text string) uint64 { return maphash.Comparable(seed, [2]string{kind, text}) }
	f := fingerprint{sourceText: hash(d.From, row.Source), targetText: hash(d.To, row.Target)}
	f[wholePair] = f[sourceText] + f[targetText] // the same in either direction
	if row.Image != "" {
		f[photoID] = hash("", row.Image)
	}
	return f
}

func fingerprintsOf(sets []*Set) map[uint64]bool {
	hashes := map[uint64]bool{}
	for _, set := range sets {
		for _, f := range set.held {
			for _, hash := range f {
				hashes[hash] = true
			}
		}
	}
	delete(hashes, 0)
	return hashes
}

func overlap(set *Set, train []*Set) *Overlap {
	train = slices.DeleteFunc(slices.Clone(train), func(t *Set) bool { return t.Error != "" })
	if len(train) == 0 || set.Error != "" {
		return nil
	}
	o := &Overlap{Corpora: []string{}}
	for _, f := range set.held {
		var seen [len(f)]bool
		anywhere := false
		for _, t := range train {
			anywhere = anywhere || t.shared[f[sourceText]] || t.shared[f[targetText]]
			for part, hash := range f {
				if t.shared[hash] && t.Source.Serves(set.Source.Direction()) {
					if seen[part] = true; !slices.Contains(o.Corpora, t.Source.Corpus) {
						o.Corpora = append(o.Corpora, t.Source.Corpus)
					}
				}
			}
		}
		o.Sources += count(seen[sourceText])
		o.Targets += count(seen[targetText])
		o.Pairs += count(seen[wholePair])
		o.Photos += count(seen[photoID])
		o.AnyLanguage += count(anywhere)
	}
	slices.Sort(o.Corpora)
	return o
}
