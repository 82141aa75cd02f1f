package transformer

import (
	"fmt"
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
