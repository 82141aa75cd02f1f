package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxHeldOut is the most rows that a HoldOut takes.
const MaxHeldOut = 100_000

// HoldOut cuts dev and test sets from training data. Sentences are chosen by a seeded hash of their English (or first)
// side. So the order of the file does not matter, every copy of a chosen sentence leaves train, and a corpus with
// several translations of the same English holds out the same sentences in each.
type HoldOut struct {
	Seed int64 `toml:"seed" json:"seed"`
	Dev  int   `toml:"dev" json:"dev"` // rows
	Test int   `toml:"test,omitzero" json:"test,omitempty"`
}

// Hold cuts a training source into train, dev and test, leaving out a split of no rows.
func (s Source) Hold(h HoldOut) []Source {
	var parts []Source
	for _, split := range []string{Train, Dev, Test} {
		if split == Train || h.rows(split) != 0 {
			s.Split, s.HoldOut = split, &h
			parts = append(parts, s)
		}
	}
	return parts
}

func (h *HoldOut) rows(split string) int { return map[string]int{Dev: h.Dev, Test: h.Test}[split] }

func (h *HoldOut) validate(split string) error {
	switch {
	case h == nil:
		return nil
	case min(h.Dev, h.Test) < 0 || max(h.Dev, h.Test, h.Dev+h.Test) > MaxHeldOut || h.Dev+h.Test == 0:
		return fmt.Errorf("a hold-out takes from 1 to %d rows", MaxHeldOut)
	case split != Train && h.rows(split) == 0:
		return errors.New("its hold-out has no rows for this split")
	}
	return nil
}

// eachHeld reads the files twice: to find the sentences with the lowest hashes, and then to pass on this split's.
func (s Source) eachHeld(visit func(Row) error, report func(Problem)) error {
	whole := s
	whole.Split = Train
	lowest, err := whole.lowestHashes(s.HoldOut.Dev + s.HoldOut.Test)
	if err != nil {
		return err
	}
	if s.Split != Train {
		report = func(Problem) {} // train reports them, once
	}
	seen := make([]bool, len(lowest))
	return whole.read(func(row Row) error {
		split := Train
		if rank, held := slices.BinarySearch(lowest, s.hash(row)); held {
			if seen[rank] {
				return nil
			}
			if seen[rank], split = true, Dev; rank >= s.HoldOut.Dev {
				split = Test
			}
		}
		if split != s.Split {
			return nil
		}
		return visit(row)
	}, report)
}

func (s Source) lowestHashes(count int) ([]uint64, error) {
	var lowest []uint64
	trim := func() { // keeps one more than asked, to show that something is left to train on
		slices.Sort(lowest)
		lowest = slices.Compact(lowest)
		lowest = lowest[:min(len(lowest), count+1)]
	}
	err := s.read(func(row Row) error {
		if lowest = append(lowest, s.hash(row)); len(lowest) > 4*count {
			trim()
		}
		return nil
	}, func(Problem) {})
	if err != nil {
		return nil, err
	}
	if trim(); len(lowest) <= count {
		return nil, fmt.Errorf("corpus %s has %d different sentences, too few to hold out %d; hold out fewer, or give a dev set", s, len(lowest), count)
	}
	return lowest[:count], nil
}

// hash is FNV-1a from the seed, then SplitMix64's finaliser. It must never change: it decides old runs' splits.
func (s Source) hash(row Row) uint64 {
	text := row.Source
	if s.Direction().To == english {
		text = row.Target
	}
	h := 0xcbf29ce484222325 ^ uint64(s.HoldOut.Seed)*0x9e3779b97f4a7c15
	for _, b := range []byte(strings.TrimSpace(text)) {
		h = (h ^ uint64(b)) * 0x100000001b3
	}
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
