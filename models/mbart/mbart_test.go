package mbart_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"anuvad/engine/search"
	"anuvad/engine/subword"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
	"anuvad/models/mbart"
	"anuvad/models/mbart/mbarttest"
	"anuvad/models/mbart/spec"
	"anuvad/models/transformer"
)

const text = "a red kite above the boat\nनाव के ऊपर लाल पतंग\nനീല പട്ടം\nthe boat is blue"

func allPieces(m *transformer.Model) (pieces []int32) {
	for id := range int32(m.Vocabulary) {
		pieces = append(pieces, id)
	}
	return pieces
}

func open(t *testing.T, folder string, backend tensor.Backend, change func(*transformer.Config)) *transformer.Model {
	described, err := spec.Read(filepath.Join(folder, spec.ConfigFile))
	Must(t, err)
	c := mbart.Configure(described)
	if change != nil {
		change(&c)
	}
	m := transformer.New(c)
	Must(t, m.Base.Allocate(backend))
	t.Cleanup(m.Base.Close)
	Must(t, m.Base.Edit(func(values []float32) error {
		return mbart.Read(filepath.Join(folder, "model.safetensors"), m, values, allPieces(m))
	}))
	return m
}

func randomPairs(count int, pieces, from, to int32) (pairs []transformer.Pair) {
	random := rand.New(rand.NewPCG(1, 2))
	sentence := func() (ids []int32) {
		for range 1 + random.IntN(9) {
			ids = append(ids, 4+random.Int32N(pieces-4))
		}
		return ids
	}
	for range count {
		pairs = append(pairs, transformer.Pair{Source: sentence(), Target: sentence(), From: from, To: to})
	}
	return pairs
}

var somePairs = randomPairs(5, 200, 201, 202)

func logits(t *testing.T, m *transformer.Model) (values []float32) {
	Must(t, m.Base.Backend().Run(func(s *tensor.Scope) { values = m.Logits(s, somePairs).Floats() }))
	return values
}

func gradient(t *testing.T, m *transformer.Model, recompute bool) []float32 {
	lesson := tensor.Lesson{LossWeight: 0.1, Smoothing: 0.1, Recompute: recompute}
	return GradientIn(t, m.Parameters, lesson, func(s *tensor.Scope) { m.Loss(s, somePairs) })
}

// adapt gives the model LoRA that has already learnt something.
func adapt(t *testing.T, m *transformer.Model) *transformer.Model {
	m.Freeze(4)
	Allocate(t, m.Parameters, m.Base.Backend(), 1)
	Must(t, m.Parameters.Edit(func(values []float32) error {
		for _, p := range m.Parameters.All {
			for i := 0; strings.HasSuffix(p.Name, ".up.weight") && i < len(p.Of(values)); i++ {
				p.Of(values)[i] = 0.1 * float32(math.Sin(float64(i)))
			}
		}
		return nil
	}))
	return m
}

func TestEveryBackendTunesAlike(t *testing.T) {
	folder := mbarttest.Tiny(t, mbarttest.Pieces(t, text))
	gelu := func(c *transformer.Config) { c.Gelu = true }
	whole, adapted := gradient(t, open(t, folder, Reference, gelu), false), gradient(t, adapt(t, open(t, folder, Reference, nil)), false)
	for _, backend := range Backends(t) {
		Agree(t, fmt.Sprint("all weights ", backend), gradient(t, open(t, folder, backend, gelu), false), whole, Tolerance(backend))
		Agree(t, fmt.Sprint("LoRA ", backend), gradient(t, adapt(t, open(t, folder, backend, nil)), false), adapted, Tolerance(backend))
	}
}

func TestRecomputingChangesNoGradientUnderDropout(t *testing.T) {
	folder := mbarttest.Tiny(t, mbarttest.Pieces(t, text))
	dropout := func(c *transformer.Config) { c.Dropout, c.AttentionDropout = 0.3, 0.1 }
	// A GPU draws other masks for a graph than for libtorch, which recomputes.
	for _, backend := range slices.DeleteFunc(append(Backends(t), Reference), func(b tensor.Backend) bool { return b.GPU != nil && !b.Plain }) {
		for _, m := range []*transformer.Model{open(t, folder, backend, dropout), adapt(t, open(t, folder, backend, dropout))} {
			Agree(t, fmt.Sprint(backend), gradient(t, m, true), gradient(t, m, false), Tolerance(backend)/10)
		}
	}
}

func TestAnExportHoldsWhatLoRALearnt(t *testing.T) {
	pieces := mbarttest.Pieces(t, text)
	folder, exported := mbarttest.Tiny(t, pieces), t.TempDir()
	m := adapt(t, open(t, folder, Reference, nil))
	want := logits(t, m)
	if tensor.RelativeError(logits(t, open(t, folder, Reference, nil)), want) < 0.01 {
		t.Fatal("the adapters change nothing")
	}
	Must(t, mbart.Export{Model: m, ConfigPath: filepath.Join(folder, spec.ConfigFile), Pieces: pieces}.Write(exported))
	Agree(t, "logits", logits(t, open(t, exported, Reference, nil)), want, 1e-4)
}

func TestAnExportBansTheCodeAfterItsFirstPlace(t *testing.T) {
	pieces := mbarttest.Pieces(t, text)
	folder, exported := mbarttest.Tiny(t, pieces), t.TempDir()
	Must(t, mbart.Export{Model: open(t, folder, Reference, nil), ConfigPath: filepath.Join(folder, spec.ConfigFile), Pieces: pieces,
		Forced: 3, Search: search.Settings{Banned: []bool{true, false, false, true}}}.Write(exported))
	content, err := os.ReadFile(filepath.Join(exported, "generation_config.json"))
	Must(t, err)
	for _, want := range []string{`"forced_bos_token_id":3`, `"suppress_tokens":[0]`, `"bad_words_ids":[[3]]`} {
		if !strings.Contains(strings.Join(strings.Fields(string(content)), ""), want) {
			t.Errorf("no %s in %s", want, content)
		}
	}
}

func TestSearchScoresLikeAFullPassAfterTheCode(t *testing.T) {
	m := open(t, mbarttest.Tiny(t, mbarttest.Pieces(t, text)), Reference, nil)
	none := make([]bool, m.Vocabulary)
	settings := search.Settings{Beam: 2, MaxPieces: 4, Start: m.Start, End: m.End, Banned: none, BannedFirst: none}
	Must(t, Reference.Run(func(s *tensor.Scope) {
		for i, found := range search.Run(s, m.Begin(s, somePairs, 8*len(somePairs)), make([][]int32, len(somePairs)), settings) {
			pair := somePairs[i]
			pair.Target = found[1].Pieces
			all := m.Logits(s, []transformer.Pair{pair}).Floats()
			for place, piece := range pair.Target {
				row, sum := all[(place+1)*m.Vocabulary:][:m.Vocabulary], 0.0
				for _, logit := range row {
					sum += math.Exp(float64(logit))
				}
				Agree(t, "log-probability", found[1].LogProbabilities[place:place+1], []float32{row[piece] - float32(math.Log(sum))}, 1e-4)
			}
		}
	}))
}

func TestATrimmedVocabularyCutsItsScriptsAsBefore(t *testing.T) {
	pieces := mbarttest.Pieces(t, text)
	fewer, err := subword.Trim(pieces, func(r rune) bool { return !unicode.Is(unicode.Malayalam, r) })
	Must(t, err)
	whole, err := mbart.OpenPieces(pieces)
	Must(t, err)
	defer whole.Close()
	trimmed, err := mbart.OpenPieces(fewer)
	Must(t, err)
	defer trimmed.Close()
	numbers, found := mbart.Numbers(trimmed, whole)
	if _, backwards := mbart.Numbers(whole, trimmed); !found || backwards {
		t.Fatalf("%d pieces were trimmed to %d", whole.Size(), trimmed.Size())
	}
	const line = "लाल kite के ऊपर"
	hindi, _ := mbart.CodeOf(trimmed, "hi")
	var got []int32
	for _, id := range trimmed.Encode(line) {
		got = append(got, numbers[id])
	}
	if !slices.Equal(got, whole.Encode(line)) || whole.Decode(got) != line || whole.Piece(numbers[hindi]) != "hi_IN" || trimmed.Writable(hindi) {
		t.Errorf("%v against %v, with the code %s", got, whole.Encode(line), trimmed.Piece(hindi))
	}
}

func TestFilesThatDoNotGoTogetherAreNamed(t *testing.T) {
	folder := mbarttest.Tiny(t, mbarttest.Pieces(t, text))
	config, weights := filepath.Join(folder, spec.ConfigFile), filepath.Join(folder, "model.safetensors")
	for _, change := range []func(*transformer.Config){func(c *transformer.Config) { c.Layers++ }, func(c *transformer.Config) { c.Vocabulary++ }} {
		c := open(t, folder, Reference, nil).Config
		change(&c)
		m := transformer.New(c)
		Allocate(t, m.Base, Reference, 1)
		if err := mbart.Read(weights, m, Copy(t, m.Base), allPieces(m)); err == nil || !strings.Contains(err.Error(), weights+" has no") {
			t.Errorf("got %v", err)
		}
	}
	Must(t, os.WriteFile(config, []byte(`{"model_type": "t5"}`), 0o600))
	if _, err := spec.Read(config); err == nil || !strings.Contains(err.Error(), `"t5" model`) {
		t.Errorf("got %v", err)
	}
}
