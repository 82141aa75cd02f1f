package analysis

import (
	"sync"

	"anuvad/experiments/indic"
	"anuvad/experiments/metrics"
)

// A fault is a set of things wrong with one output, whatever its score.
type fault uint8

const (
	loops fault = 1 << iota
	wrongScript
	respelt // has a word that is the reference's but for its encoding, so it looks right and scores as wrong
)

var faultNames = []struct {
	fault
	name string
}{{loops, "repetition"}, {wrongScript, "wrong script"}, {respelt, "other spelling"}}

func (c *Comparison) findFaults() {
	spellings := c.lexicon.spellings()
	var systems sync.WaitGroup
	for s := range c.Systems {
		systems.Go(func() { c.Systems[s].faults = c.faultsOf(c.Systems[s].output, spellings) })
	}
	systems.Wait()
}

func (c *Comparison) faultsOf(outputs *column, spellings grouping) []fault {
	var match matcher
	faults, references := make([]fault, c.Len()), make([]string, len(c.references))
	for i := range faults {
		line := outputs.line(i)
		for r, reference := range c.references {
			references[r] = reference.line(i)
		}
		if metrics.Loops(line, references...) {
			faults[i] |= loops
		}
		if indic.WrongScript(line, c.language) {
			faults[i] |= wrongScript
		}
		if spellings != nil && c.Scored() {
			reference, output := c.target().words(i), outputs.words(i)
			if match.count(spellings.unify(reference), spellings.unify(output)) > match.count(reference, output) {
				faults[i] |= respelt
			}
		}
	}
	return faults
}

// FaultRow counts what is wrong with one system's outputs, whatever they score.
type FaultRow struct {
	System      string  `json:"system"`
	LengthRatio float64 `json:"length_ratio"`
	Looping     int     `json:"looping"`
	WrongScript int     `json:"wrong_script"`
	Respelt     int     `json:"respelt"`
}

func (c *Comparison) faultRows() (rows []FaultRow) {
	for _, system := range c.Systems {
		count := func(kind fault) (n int) {
			for _, found := range system.faults {
				if found&kind != 0 {
					n++
				}
			}
			return n
		}
		rows = append(rows, FaultRow{system.Name, system.ratio, count(loops), count(wrongScript), count(respelt)})
	}
	return rows
}
