package train

import (
	"math"
	"math/rand/v2"
)

// Share is a stretch of consecutive examples, and how many of them an epoch draws.
type Share struct{ Examples, Drawn int }

// Corpus is a stretch of consecutive examples that have a weight and a language pair in common.
type Corpus struct {
	Examples int
	Weight   float64
	Group    string
}

// Mix sizes an epoch. A corpus counts Weight times. Groups are then drawn in proportion to their size to the power of
// 1/temperature (Arivazhagan et al., 2019), which leaves the length of the epoch as it is.
func Mix(corpora []Corpus, temperature float64) []Share {
	sizes := map[string]float64{}
	for _, c := range corpora {
		sizes[c.Group] += c.Weight * float64(c.Examples)
	}
	shares, tempered := make([]Share, len(corpora)), make([]float64, len(corpora))
	var total, temperedTotal float64
	for i, c := range corpora {
		if size := c.Weight * float64(c.Examples); size > 0 {
			tempered[i] = size * math.Pow(sizes[c.Group], 1/temperature-1)
			total, temperedTotal = total+size, temperedTotal+tempered[i]
		}
	}
	for i, c := range corpora {
		shares[i].Examples = c.Examples
		if tempered[i] > 0 {
			shares[i].Drawn = max(1, int(math.Round(tempered[i]*total/temperedTotal)))
		}
	}
	return shares
}

// order is an epoch's examples. It follows from the seed and the epoch alone, so a resumed run needs only its place.
// Batches mix lengths: nothing is padded, so sorting would gain no speed.
func order(shares []Share, seed uint64, epoch int) []int {
	random := rand.New(rand.NewPCG(seed, uint64(epoch)+1))
	var examples []int
	first := 0
	for _, share := range shares {
		shuffled := random.Perm(share.Examples)
		for i := range share.Drawn {
			examples = append(examples, first+shuffled[i%share.Examples])
		}
		first += share.Examples
	}
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples
}
