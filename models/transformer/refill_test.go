package transformer

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"anuvad/engine/search"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

func TestARefilledSearchFindsWhatOneBatchDoes(t *testing.T) {
	bart := fewPieces
	bart.BART, bart.PreNorm, bart.Tied = true, true, true
	for _, config := range []Config{fewPieces, bart} {
		m := newModel(t, config, Tags{}, tensor.Backend{Device: tensor.CPU, Threads: 1})
		m.setEndBias(t, 1)
		pairs := randomPairs(23, m.Vocabulary)
		prefixes := make([][]int32, len(pairs))
		prefixes[1], prefixes[17] = []int32{4}, []int32{7, 3, 3}
		for _, beam := range []int{1, 3} {
			Must(t, m.Base.Backend().Run(func(s *tensor.Scope) {
				settings := m.searchSettings(beam)
				want := search.Run(s, m.Begin(s, pairs, len(pairs)*beam*settings.MaxPieces), prefixes, settings)
				for _, window := range []int{1, 2, 7, 40} {
					settings.Queue = &search.Queue{Window: window}
					for i, found := range search.Run(s, m.Queue(s, pairs, window, beam*settings.MaxPieces), prefixes, settings) {
						agree(t, fmt.Sprintf("BART %v, beam %d, window %d, sentence %d", m.BART, beam, window, i), found, want[i])
					}
				}
			}))
		}
	}
}

// Which thread takes a sentence from a shared queue is chance, so its neighbours must not change a bit of its scores.
func TestARefilledSearchScoresAlikeInAnyWindow(t *testing.T) {
	for _, backend := range Backends(t) {
		for _, heads := range []int{2, 4} {
			config := small
			config.Width, config.Heads, config.Gelu = 48, heads, true
			m := newModel(t, config, Tags{}, backend)
			if !m.SharesQueue() {
				continue
			}
			pairs, settings := randomPairs(12, m.Vocabulary), m.searchSettings(2)
			find := func(window int) (found [][]search.Hypothesis) {
				settings.Queue = &search.Queue{Window: window}
				Must(t, backend.Run(func(s *tensor.Scope) {
					found = search.Run(s, m.Queue(s, pairs, window, 2*settings.MaxPieces), make([][]int32, len(pairs)), settings)
				}))
				return found
			}
			if !reflect.DeepEqual(find(1), find(7)) {
				t.Errorf("%+v, %d heads: the window changes the results", backend, heads)
			}
		}
	}
}

func TestAQueueHasRoomForTheLongestSourcesAndOutputs(t *testing.T) {
	bart := fewPieces
	bart.BART, bart.PreNorm, bart.Tied = true, true, true
	m := newModel(t, bart, Tags{}, tensor.Backend{Device: tensor.CPU, Threads: 1})
	m.setEndBias(t, -100)
	pairs, settings := slices.Repeat(randomPairs(1, m.Vocabulary), 7), m.searchSettings(1)
	settings.Queue = &search.Queue{Window: 3}
	Must(t, m.Base.Backend().Run(func(s *tensor.Scope) {
		for i, found := range search.Run(s, m.Queue(s, pairs, 3, settings.MaxPieces), make([][]int32, len(pairs)), settings) {
			if len(found) != 1 || len(found[0].Pieces) != settings.MaxPieces {
				t.Errorf("sentence %d gave %v", i, found)
			}
		}
	}))
}

func TestARefilledEnsembleFindsWhatOneBatchDoes(t *testing.T) {
	backend, other := tensor.Backend{Device: tensor.CPU, Threads: 1}, fewPieces
	other.Layers, other.PreNorm = 1, true
	a, b := newModel(t, fewPieces, Tags{}, backend), newModel(t, other, Tags{}, backend)
	e, err := NewEnsemble([]*Model{a, b})
	Must(t, err)
	defer e.Close()
	pairs, prefixes, settings := randomPairs(11, a.Vocabulary), make([][]int32, 11), a.searchSettings(2)
	steps := settings.Beam * settings.MaxPieces
	Must(t, backend.Run(func(s *tensor.Scope) {
		find := func(members ...search.Stepper) [][]search.Hypothesis {
			return search.Run(s, search.Ensemble{Scope: s, Members: members, Output: e.Output}, prefixes, settings)
		}
		want := find(a.Begin(s, pairs, len(pairs)*steps), b.Begin(s, pairs, len(pairs)*steps))
		settings.Queue = &search.Queue{Window: 4}
		for i, found := range find(a.Queue(s, pairs, 4, steps), b.Queue(s, pairs, 4, steps)) {
			agree(t, fmt.Sprint("sentence ", i), found, want[i])
		}
	}))
}
