//go:build bench

package bench

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// newsWords invents a language's words, the commonest first and shortest.
func newsWords(consonants, vowels string) []string {
	random, words := rand.New(rand.NewPCG(1, 0)), make([]string, 200_000)
	for rank := range words {
		for size := 1; size <= rank+1; size *= 40 {
			for _, letters := range [][]rune{[]rune(consonants), []rune(vowels)} {
				words[rank] += string(letters[random.IntN(len(letters))])
			}
		}
	}
	return words
}

// writeNews writes sentences of 5 to 25 words, which are drawn by Zipf's law.
func writeNews(path string, words []string, sentences int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	random, out := rand.New(rand.NewPCG(uint64(sentences), 0)), bufio.NewWriter(file)
	ranks := rand.NewZipf(random, 1.05, 2.7, uint64(len(words)-1))
	for range sentences {
		for range 4 + random.IntN(21) {
			_, _ = out.WriteString(words[ranks.Uint64()]) // Flush reports a fault
			_ = out.WriteByte(' ')
		}
		_, _ = out.WriteString(words[ranks.Uint64()] + ".\n")
	}
	return errors.Join(out.Flush(), file.Close())
}

func newsCorpus(t *testing.T, pairs int) string {
	folder := t.TempDir()
	var writers sync.WaitGroup
	for language, words := range map[string][]string{
		"en": newsWords("bcdfghjklmnprstvwy", "aeiou"), "hi": newsWords("कखगघचछजझटठडढतथदधनपफबभमयरलवशसह", "ािीुूेैोौं"),
	} {
		for split, sentences := range map[string]int{"train": pairs, "dev": 10} {
			writers.Go(func() {
				if err := writeNews(filepath.Join(folder, split+"."+language), words, sentences); err != nil {
					t.Error(err)
				}
			})
		}
	}
	writers.Wait()
	return folder
}

// withDetached runs a command, and adds up the CPU time and peak memory of it and of the processes that it detaches.
func withDetached(t *testing.T, command *exec.Cmd) (cpu time.Duration, whole cost) {
	runtest.Check(t, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	defer func() { runtest.Check(t, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)) }()
	_, whole = measured(t, command)
	cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		var usage unix.Rusage
		if orphan, err := unix.Wait4(-1, nil, unix.WNOHANG, &usage); err != nil {
			break // none is left
		} else if orphan > 0 {
			cpu += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
			whole.peakMB += float64(usage.Maxrss) / 1024
		}
	}
	return cpu, whole
}

// firstSteps trains for three steps, and returns the CPU seconds and the weights.
func firstSteps(t *testing.T, name, data, cache string) (float64, []byte) {
	runs := t.TempDir()
	train := anuvadCommand("train", "vg-paper", "--data", data, "--runs", runs, "--name", "news",
		"--set", "vocabulary.size=32000", "--set", "train.max_steps=3", "--set", "decode.max_pieces=5")
	train.Env = append(os.Environ(), "XDG_CACHE_HOME="+cache)
	cpu, spent := withDetached(t, train)
	const mostMB = 2e9 / (1 << 20)
	t.Logf("%s: %.0f s, %.0f s of CPU, %.0f MB (target: under %.0f)", name, spent.seconds, cpu.Seconds(), spent.peakMB, mostMB)
	if spent.peakMB >= mostMB {
		t.Error("it must take under 2 GB")
	}
	r, err := run.Open(filepath.Join(runs, "news"))
	runtest.Check(t, err)
	weights, err := os.ReadFile(r.BestPath())
	runtest.Check(t, err)
	return cpu.Seconds(), weights
}

// cachedFiles names the cache's files with their inodes, which change if one is made again.
func cachedFiles(t *testing.T, cache string) map[string]uint64 {
	paths, err := filepath.Glob(filepath.Join(cache, "anuvad", "prepared", "*"))
	runtest.Check(t, err)
	inodes := map[string]uint64{}
	for _, path := range paths {
		var info unix.Stat_t
		runtest.Check(t, unix.Stat(path, &info))
		inodes[path] = info.Ino
	}
	return inodes
}

// The full size needs about 6 GB in the temporary folder.
func TestTargetPreparingElevenMillionPairs(t *testing.T) {
	useBuiltEngine(t)
	pairs := sized(11_000_000, 200_000)
	tenth, _ := firstSteps(t, fmt.Sprint(pairs/10, " pairs"), newsCorpus(t, pairs/10), t.TempDir())
	data, cache := newsCorpus(t, pairs), t.TempDir()
	first, weights := firstSteps(t, fmt.Sprint(pairs, " pairs"), data, cache)
	made := cachedFiles(t, cache)
	second, again := firstSteps(t, "the same again", data, cache)
	t.Logf("ten times the pairs took %.1f times the CPU (target: at most 11), and the next run %.2f of that (target: under 0.33), on %s",
		first/tenth, second/first, machine())
	if first > 11*tenth {
		t.Error("preparing must take linear time")
	}
	if len(made) == 0 || !maps.Equal(made, cachedFiles(t, cache)) || 3*second >= first || !bytes.Equal(weights, again) {
		t.Error("the next run must reuse the work, and reach the same weights")
	}
}
