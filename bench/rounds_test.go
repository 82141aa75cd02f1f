//go:build bench

package bench

import (
	"encoding/json"
	"os/exec"
	"slices"
	"testing"

	"anuvad/experiments/run/runtest"
)

// anuvad names our own side, and its group.
const anuvad = "anuvad"

// sample is one side's result in one round.
type sample struct {
	Rate   float64
	PeakMB float64 `json:"peak_mb"`
	Pieces int     // in a trainer's vocabulary, if it says
	Note   string
}

// sampleOf runs a script that prints a sample.
func sampleOf(t *testing.T, script *exec.Cmd) (s sample) {
	output, _ := measured(t, script)
	runtest.Check(t, json.Unmarshal(output, &s))
	return s
}

// side is a program at one setting. A target is set against the fastest side of a group.
type side struct {
	name, group string
	measure     func() sample
}

// record is a side's results over the rounds.
type record struct {
	side
	rates  []float64 // in rising order
	peakMB float64
}

func (r *record) median() float64 {
	return (r.rates[(len(r.rates)-1)/2] + r.rates[len(r.rates)/2]) / 2
}

// standings has the fastest side of each group.
type standings map[string]*record

func rank(records []*record) standings {
	fastest := standings{}
	for _, r := range records {
		if best := fastest[r.group]; len(r.rates) > 0 && (best == nil || r.median() > best.median()) {
			fastest[r.group] = r
		}
	}
	return fastest
}

// alternate runs the sides in turn, so that a change in the machine's speed falls on all alike. A side that is far
// behind its group sits out the later rounds.
func alternate(t *testing.T, unit string, rounds int, sides ...side) standings {
	const farBehind = 0.7
	var records []*record
	for _, s := range sides {
		records = append(records, &record{side: s})
	}
	for round := range rounds {
		before := rank(records)
		for _, r := range records {
			if round > 0 && r.median() < farBehind*before[r.group].median() {
				continue
			}
			s := r.measure()
			if !(s.Rate > 0) {
				t.Fatalf("%s measured nothing", r.name)
			}
			t.Logf("round %d: %-13s %7.0f  %s", round+1, r.name, s.Rate, s.Note)
			r.rates, r.peakMB = append(r.rates, s.Rate), max(r.peakMB, s.PeakMB)
			slices.Sort(r.rates)
		}
	}
	t.Logf("%s, on %s:", unit, machine())
	for _, r := range records {
		t.Logf("  %-13s %7.0f, the median of %d (%.0f to %.0f), peak %.0f MB", r.name, r.median(), len(r.rates), r.rates[0], slices.Max(r.rates), r.peakMB)
	}
	return rank(records)
}

func (s standings) lead(group string) float64 { return s[anuvad].median() / s[group].median() }

func (s standings) require(t *testing.T, target float64, group string) {
	t.Logf("%.2f times %s (%s), in %.2f times its memory; the target is %g", s.lead(group), group, s[group].name, s[anuvad].peakMB/s[group].peakMB, target)
	if s.lead(group) < target {
		t.Errorf("missed against %s", group)
	}
}
