// Package tabletest gives runs generated outputs of a chosen quality, for tests of the table.
package tabletest

import (
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// consonants is where each language's letters start.
var consonants = map[string]rune{
	"en": 'a', "hi": 'क', "mr": 'क', "bn": 'ক', "pa": 'ਕ', "gu": 'ક', "or": 'କ', "ta": 'ய', "te": 'క', "kn": 'ಕ', "ml": 'ക',
}

// Sentences makes a split's references in a language, about as long as WAT2021's. As in real text, its words follow
// Zipf's law: 100,000 sentences have about 200,000 different ones.
func Sentences(split, language string, lines int) []string {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(split+language))), 0))
	sentences, ranks := make([]string, lines), rand.NewZipf(random, 1.05, 2, 500_000)
	for i := range sentences {
		var sentence strings.Builder
		for range 8 + random.IntN(18) {
			for digits := ranks.Uint64() + 11*11; digits > 0; digits /= 11 {
				sentence.WriteRune(consonants[language] + rune(digits%11))
			}
			sentence.WriteByte(' ')
		}
		sentences[i] = sentence.String() + "."
	}
	return sentences
}

// Write gives the run an output in which about that share of the reference's words is wrong. Equal
// shares give equal outputs.
func Write(t testing.TB, r run.Run, split string, d corpus.Direction, lines int, wrong float64) run.Split {
	t.Helper()
	references := Sentences(split, d.To, lines)
	random := rand.New(rand.NewPCG(uint64(wrong*1e9), 1))
	outputs := make([]string, lines)
	for i, reference := range references {
		words := strings.Fields(reference)
		for w := range words {
			if random.Float64() < wrong {
				words[w] += string(consonants[d.To])
			}
		}
		outputs[i] = strings.Join(words, " ")
	}
	written := run.Split{Source: Sentences(split, d.From, lines), References: [][]string{references}, Output: outputs}
	runtest.Check(t, r.WriteSplit(split, d, written))
	return written
}

// Control gives a run that reads tags a dev set in English-Hindi, with those shares of words wrong under real tags,
// shuffled ones and none, and ends it.
func Control(t testing.TB, entry run.Entry, real, shuffled, untagged float64) {
	t.Helper()
	d := corpus.Direction{From: "en", To: "hi"}
	write := func(wrong float64) run.Split { return Write(t, entry.Run, corpus.Dev, d, finishedLines, wrong) }
	split := write(real)
	split.Controls = map[string][]string{run.Shuffled: write(shuffled).Output, run.Untagged: write(untagged).Output}
	runtest.Check(t, entry.WriteSplit(corpus.Dev, d, split))
	runtest.Check(t, entry.Mark(run.Finished, "done"))
}

const finishedLines = 40

// Finish ends the run with outputs for dev and test in all its directions.
func Finish(t testing.TB, entry run.Entry, devWrong, testWrong float64) {
	t.Helper()
	for _, direction := range (run.Group{Runs: []run.Entry{entry}}).Directions() {
		Write(t, entry.Run, corpus.Dev, direction, finishedLines, devWrong)
		Write(t, entry.Run, corpus.Test, direction, finishedLines, testWrong)
	}
	runtest.Check(t, entry.Mark(run.Finished, "done"))
}

// Isolate gives the test an empty cache of scores, and returns an empty folder for runs.
func Isolate(t testing.TB) string {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return t.TempDir()
}
