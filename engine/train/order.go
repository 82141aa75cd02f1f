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
func order(shares []Share, seed uint64, epoch int) []int32 {
	random := rand.New(rand.NewPCG(seed, uint64(epoch)+1))
	shuffle := func(numbers []int32) {
		random.Shuffle(len(numbers), func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
	}
	examples := make([]int32, 0, drawn(shares))
	first := 0
	for _, share := range shares {
		shuffled := make([]int32, share.Examples)
		for i := range shuffled {
			shuffled[i] = int32(first + i)
		}
		shuffle(shuffled)
		for i := range share.Drawn {
			examples = append(examples, shuffled[i%share.Examples])
		}
		first += share.Examples
	}
	shuffle(examples)
	return examples
}

// drawn counts the examples of an epoch.
func drawn(shares []Share) (examples int) {
	for _, share := range shares {
		examples += share.Drawn
	}
	return examples
}
