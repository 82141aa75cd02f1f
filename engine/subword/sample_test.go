package subword

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func samplerOf(v *Vocabulary, kind string, strength float64) *Sampler {
	if kind == "bpe" {
		return v.BPEDropout(strength)
	}
	return v.Unigram(strength)
}

func TestRecutPiecesSpellTheSameText(t *testing.T) {
	for _, kind := range []string{"unigram", "bpe"} {
		v, _ := learn(t, kind, 400)
		sampler := samplerOf(v, kind, 0.3)
		t.Run(kind, rapid.MakeCheck(func(t *rapid.T) {
			line, seed := awkwardLine.Draw(t, "line"), rapid.Uint64().Draw(t, "seed")
			ids := sampler.Recut(v.Encode(line), rand.New(rand.NewPCG(seed, 0)))
			if got := v.Decode(ids); got != line || len(ids) > 0 && slices.Min(ids) <= End {
				t.Fatalf("%q came back as %q, through %v", line, got, ids)
			}
			if again := sampler.Recut(v.Encode(line), rand.New(rand.NewPCG(seed, 0))); !slices.Equal(ids, again) {
				t.Fatalf("one seed gave %v and %v", ids, again)
			}
		}))
	}
}

func TestBPEWithoutDropoutIsSentencePieces(t *testing.T) {
	v, _ := learn(t, "bpe", 330)
	sampler, random := v.BPEDropout(0), rand.New(rand.NewPCG(1, 2))
	for _, line := range append(corpus(), "aaaaa redredbus") {
		if want := v.Encode(line); !slices.Equal(sampler.Recut(want, random), want) {
			t.Fatalf("%q is cut otherwise", line)
		}
	}
}

func TestAWordTooLongToWeighKeepsItsPieces(t *testing.T) {
	v, _ := learn(t, "unigram", 400)
	want := v.Encode(strings.Repeat("sdeb", 200))
	if got := v.Unigram(2).Recut(want, rand.New(rand.NewPCG(1, 2))); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

const draws = 20_000

// shares says how often each cut of a line is drawn.
func (s *Sampler) shares(line string) map[string]float64 {
	shares, random, pieces := map[string]float64{}, rand.New(rand.NewPCG(1, 2)), s.vocabulary.Encode(line)
	for range draws {
		shares[fmt.Sprint(s.Recut(pieces, random))] += 1.0 / draws
	}
	return shares
}

// sameShares allows five standard errors of the difference between two samples.
func sameShares(t *testing.T, got, want map[string]float64) {
	t.Helper()
	if len(want) < 4 {
		t.Fatalf("%v has too few cuts to tell anything", want)
	}
	for _, shares := range []map[string]float64{got, want} {
		for cut, share := range shares {
			if math.Abs(got[cut]-want[cut]) > 5*math.Sqrt(2*share/draws) {
				t.Errorf("%s has a share of %.4f, want %.4f", cut, got[cut], want[cut])
			}
		}
	}
}

func TestUnigramCutsAreDrawnByTheirProbability(t *testing.T) {
	const alpha, line = 0.2, "red busred"
	v, _ := learn(t, "unigram", 400)
	want, total := map[string]float64{}, 0.0
	var enumerate func(rest string, ids []int32, score float64)
	enumerate = func(rest string, ids []int32, score float64) {
		if rest == "" {
			want[fmt.Sprint(ids)], total = math.Exp(alpha*score), total+math.Exp(alpha*score)
		}
		for id := firstLearnt; int(id) < v.Size(); id++ {
			if after, fits := strings.CutPrefix(rest, v.texts[id]); fits {
				enumerate(after, append(ids, id), score+v.score(id))
			}
		}
	}
	enumerate(" "+line, nil, 0)
	for cut := range want {
		want[cut] /= total
	}
	sameShares(t, v.Unigram(alpha).shares(line), want)
}

func TestAPretrainedVocabularyKeepsItsScoresAndCodes(t *testing.T) {
	own, model := learn(t, "unigram", 400)
	v, err := OpenPretrained(model, []string{"hi_IN"})
	if err != nil {
		t.Fatal(err)
	}
	defer v.Close()
	code, line := int32(v.Size()-1), strings.Repeat("red busred", 20)
	want := own.Unigram(0.2).Recut(own.Encode(line), rand.New(rand.NewPCG(1, 2)))
	got := v.Unigram(0.2).Recut(append(v.Encode(line), code), rand.New(rand.NewPCG(1, 2)))
	if slices.Equal(want, own.Encode(line)) || !slices.Equal(got, append(renumber(want), code)) {
		t.Errorf("got %v, want %v and the code", got, want)
	}
}
