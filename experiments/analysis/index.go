package analysis

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// maxPostings is the most pairs that are listed for a word. One that is in more says too little to search by, and
// dropping it bounds both the index and the time of a search.
const maxPostings = 100_000

// An invertedIndex finds pairs by their words. It lists only the words of the comparison, since no others are asked for.
type invertedIndex struct {
	postings []*postings // by word; nil for one that no pair has
	lengths  []uint8     // by pair, in words
	words    int64       // in all pairs
}

type postings struct {
	gaps  []byte // between the numbers of the pairs that have the word, as varints
	last  uint32
	pairs int32
}

// add lists the next pair, which has length words, known among them.
func (x *invertedIndex) add(known []word, length int) {
	pair := uint32(len(x.lengths))
	x.lengths, x.words = append(x.lengths, uint8(min(length, math.MaxUint8))), x.words+int64(length)
	for _, w := range known {
		if x.postings[w] == nil {
			x.postings[w] = new(postings)
		}
		p := x.postings[w]
		if p.pairs > 0 && p.last == pair {
			continue
		}
		if p.pairs++; p.pairs > maxPostings {
			p.gaps = nil
		} else {
			p.gaps = binary.AppendUvarint(p.gaps, uint64(pair-p.last))
		}
		p.last = pair
	}
}

type candidate struct {
	pair  uint32
	score float64
}

// search ranks the pairs that share a word with the query by BM25, counting each word once.
func (x *invertedIndex) search(query []word) []candidate {
	const k1, b = 1.2, 0.75
	pairs := float64(len(x.lengths))
	weights := map[uint32]float64{}
	for _, w := range slices.Compact(slices.Sorted(slices.Values(query))) {
		p := x.postings[w]
		if p == nil {
			continue
		}
		rarity := math.Log(1 + (pairs-float64(p.pairs)+0.5)/(float64(p.pairs)+0.5))
		pair := uint32(0)
		for gaps := p.gaps; len(gaps) > 0; {
			gap, size := binary.Uvarint(gaps)
			pair, gaps = pair+uint32(gap), gaps[size:]
			weights[pair] += rarity
		}
	}
	meanLength := float64(x.words) / pairs
	found := make([]candidate, 0, len(weights))
	for pair, weight := range weights {
		found = append(found, candidate{pair, weight * (k1 + 1) / (1 + k1*(1-b+b*float64(x.lengths[pair])/meanLength))})
	}
	slices.SortFunc(found, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.pair, b.pair)) })
	return found
}
