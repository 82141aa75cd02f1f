package transformer

import (
	"fmt"
	"slices"
	"testing"

	"anuvad/engine/cuda"
	"anuvad/engine/cuda/cudatest"
	"anuvad/engine/search"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

// fewPieces has so few that hypotheses end, at different steps.
var fewPieces = Config{Vocabulary: 8, Positions: 32, Layers: 2, Width: 16, Heads: 2, FeedForward: 24, Start: 1, End: 2}

func onGPUs(t *testing.T) []tensor.Backend {
	return slices.DeleteFunc(Backends(t), func(b tensor.Backend) bool { return b.GPU == nil || b.BF16 })
}

func (m *Model) setEndBias(t *testing.T, bias float32) {
	Must(t, m.Base.Edit(func(values []float32) error {
		m.output.Bias.Of(values)[m.End] = bias
		return nil
	}))
}

func (m *Model) searchSettings(beam int) search.Settings {
	banned := make([]bool, m.Vocabulary)
	banned[m.Start] = true
	first := slices.Clone(banned)
	first[m.End] = true
	return search.Settings{Beam: beam, MaxPieces: 6, LengthPenalty: 1, Forced: m.Forced(), StopsEarly: m.BART,
		Start: m.Start, End: m.End, Banned: banned, BannedFirst: first}
}

// searchAfterPrefixes gives every other sentence one. With inTurn, the host chooses the hypotheses even on a GPU.
func (m *Model) searchAfterPrefixes(t *testing.T, settings search.Settings, inTurn bool) (results [][]search.Hypothesis) {
	pairs, prefixes := randomPairs(5, m.Vocabulary), [][]int32{nil, {4}, nil, {7, 3, 3}, nil}
	Must(t, m.Base.Backend().Run(func(s *tensor.Scope) {
		var stepper search.Stepper = m.Begin(s, pairs, len(pairs)*settings.Beam*settings.MaxPieces)
		if inTurn {
			stepper = struct{ search.Stepper }{stepper}
		}
		results = search.Run(s, stepper, prefixes, settings)
	}))
	return results
}

func TestAGPUFindsWhatTheCPUDoes(t *testing.T) {
	bart := fewPieces
	bart.BART, bart.PreNorm, bart.Tied = true, true, true
	for _, c := range []struct {
		config Config
		tags   Tags
	}{{fewPieces, tagSetups[3]}, {bart, Tags{}}} {
		reference := newModel(t, c.config, c.tags, Reference)
		reference.setEndBias(t, 1)
		endings := map[int]bool{}
		for _, beam := range []int{1, 3, 9} { // the last is more than there are pieces
			want := reference.searchAfterPrefixes(t, reference.searchSettings(beam), false)
			for _, h := range slices.Concat(want...) {
				endings[len(h.Pieces)] = true
			}
			for _, backend := range onGPUs(t) {
				m := newModel(t, c.config, c.tags, backend)
				m.setEndBias(t, 1)
				for i, found := range m.searchAfterPrefixes(t, m.searchSettings(beam), false) {
					agree(t, fmt.Sprintf("BART %v, beam %d, sentence %d on %+v", m.BART, beam, i, backend), found, want[i])
				}
			}
		}
		if len(endings) < 4 || !endings[6] {
			t.Errorf("BART %v: the outputs have only the lengths %v", c.config.BART, endings)
		}
	}
}

func agree(t *testing.T, what string, got, want []search.Hypothesis) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b search.Hypothesis) bool { return a.Ended == b.Ended && slices.Equal(a.Pieces, b.Pieces) }) {
		t.Fatalf("%s: found %v, want %v", what, got, want)
	}
	scores := func(h search.Hypothesis) []float32 { return append(h.LogProbabilities, float32(h.LogProbability)) }
	for i := range want {
		Agree(t, what, scores(got[i]), scores(want[i]), 1e-4)
	}
}

func TestAGPUBreaksTiesAsTheHostDoes(t *testing.T) {
	for _, backend := range onGPUs(t) {
		m := newModel(t, fewPieces, Tags{}, backend)
		// Pieces 3 to 5 get one logit, but are read differently, so a wrong choice shows in the next step's scores.
		Must(t, m.Base.Edit(func(values []float32) error {
			clear(m.output.Weight.Of(values)[3*m.Width : 6*m.Width])
			copy(m.output.Bias.Of(values)[3:], []float32{4, 4, 4})
			return nil
		}))
		settings := m.searchSettings(2)
		want := m.searchAfterPrefixes(t, settings, true)
		for i, found := range m.searchAfterPrefixes(t, settings, false) {
			agree(t, fmt.Sprint("sentence ", i), found, want[i])
		}
	}
}

// watched is a GPU that notes its programs, and how many more had started when each was waited for.
type watched struct {
	programs []*cuda.Program
	leads    []int
}

func (w *watched) Run(p *cuda.Program) (cuda.Result, error) {
	w.programs = append(w.programs, p)
	started := len(w.programs)
	result, err := cudatest.Emulator{}.Run(p)
	return func() ([]float32, error) {
		w.leads = append(w.leads, len(w.programs)-started)
		return result()
	}, err
}

func TestTheHostStaysStepsAheadOfAGPUAndStopsSoonAfterTheLastEnd(t *testing.T) {
	gpu := new(watched)
	m := newModel(t, fewPieces, Tags{}, tensor.Backend{Device: tensor.CPU, Threads: 1, GPU: gpu})
	m.setEndBias(t, 30)
	settings := m.searchSettings(1)
	settings.MaxPieces = 20
	m.searchAfterPrefixes(t, settings, false)
	const needed = 5 // the longest prefix, a piece and the end
	if want := slices.Repeat([]int{2}, needed); !slices.Equal(gpu.leads, want) {
		t.Errorf("the host waited with %v programs queued behind, want %v", gpu.leads, want)
	}
	steps := gpu.programs[slices.IndexFunc(gpu.programs, func(p *cuda.Program) bool { return p.Repeats }):]
	if len(steps) != needed+2 {
		t.Fatalf("%d programs for %d steps", len(steps), needed)
	}
	if last := steps[needed:]; len(last[0].Inputs) != len(last[1].Inputs) || !slices.Equal(last[0].Launches, last[1].Launches) {
		t.Error("steps after the prefixes do not share a graph")
	}
}
