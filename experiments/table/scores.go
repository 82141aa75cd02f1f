package table

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
	"anuvad/experiments/textfile"
)

// Scores builds tables, and remembers what it has scored, in memory and in the user's cache folder.
// A score is filed under the contents of the files that it came from, so it cannot go stale. The
// zero value is ready, and may be used by several goroutines.
type Scores struct {
	digests digests
	known   sync.Map // cache key to outcome
	planned sync.Map // a recipe's digest to its held-out splits
}

// scored is one output file's measures, with the digests of what was measured.
type scored struct {
	*measures
	output, references string
	referenceSets      int
}

// measures is all that a table needs of an output. Its size is fixed, which is its format on disk.
type measures struct {
	Score, Unified, WATStyle, LengthRatio, Loops, WrongScript float64
	Unseen, UnseenLines, SeenLines                            float64
	Resampled                                                 [metrics.Resamples]float64
}

// outcome is an output's measures, or why it has none. Both are empty before it is written.
type outcome struct {
	scored *scored
	why    string
	err    error
}

// Why an output that exists has no score.
const (
	unscored     = "scoring"
	noReferences = "no refs"
	unreadable   = "error"
)

// plannedSplits is what the run writes when it ends. Reading a long recipe is too slow to repeat.
func (s *Scores) plannedSplits(r run.Run) []string {
	digest, _ := s.digests.of(r.RecipePath()) // a run that cannot be read is reported by its status
	if splits, ok := s.planned.Load(digest); ok {
		return splits.([]string)
	}
	resolved, _ := r.Recipe()
	s.planned.Store(digest, resolved.HeldOut())
	return resolved.HeldOut()
}

// scoreAll gives every seed its outcomes on the table's split and on dev.
func (s *Scores) scoreAll(t *Table, scorer metrics.Scorer, allowed time.Duration) {
	// The clock starts at the first output that needs scoring, so every call gets something done.
	deadline := sync.OnceValue(func() time.Time { return time.Now().Add(allowed) })
	inTime := func() bool { return time.Now().Before(deadline()) }
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	var seeds []*Seed
	for _, row := range t.Rows {
		for _, cell := range row.filled() {
			for _, seed := range cell.Runs {
				seeds = append(seeds, seed)
				if bleu, ok := seed.status.DevBLEU(row.Direction); ok && cell.Control == "" {
					seed.soFar = &bleu
				}
				workers.Go(func() error {
					r := run.Run{Dir: seed.Dir}
					seed.dev = s.score(r, corpus.Dev, row.Direction, cell.Control, scorer, inTime)
					if seed.shown = seed.dev; t.Split != corpus.Dev {
						seed.shown = s.score(r, t.Split, row.Direction, cell.Control, scorer, inTime)
					}
					return nil
				})
			}
		}
	}
	_ = workers.Wait() // an output that fails costs only its own cell
	for _, seed := range seeds {
		t.Outputs++
		if seed.shown.why == unscored || seed.dev.why == unscored {
			t.Unscored++
		}
		if err := cmp.Or(seed.shown.err, seed.dev.err); err != nil {
			t.Problems = appendNew(t.Problems, err.Error())
		}
		if seed.State == run.Failed && seed.shown.scored != nil { // as after a NaN
			t.Problems = appendNew(t.Problems, seed.Name+" is scored at its best checkpoint, but failed: "+seed.status.Reason)
		}
	}
}

func (s *Scores) score(r run.Run, split string, direction corpus.Direction, control string, scorer metrics.Scorer, inTime func() bool) outcome {
	if !r.HasControl(split, direction, control) {
		return outcome{}
	}
	paths := append([]string{r.ControlPath(split, direction, control)}, r.ReferencePaths(split, direction)...)
	if len(paths) == 1 {
		return outcome{why: noReferences}
	}
	digests, err := s.digests.ofAll(paths)
	if err != nil {
		return failure(err)
	}
	seenPath := r.SeenPath(split, direction)
	seen, _ := s.digests.of(seenPath) // none if there is no file; measuring reports any other fault
	key := fmt.Sprint(scorer, direction.To, digests, seen)
	if known, ok := s.known.Load(key); ok {
		return known.(outcome)
	}
	found, cached := readCached(key)
	if !cached {
		if !inTime() {
			return outcome{why: unscored}
		}
		if found, err = measure(paths, seenPath, direction.To, scorer); err != nil {
			return failure(err)
		}
		if after, _ := s.digests.ofAll(paths); !slices.Equal(after, digests) {
			return outcome{why: unscored} // rewritten while it was read
		}
		writeCached(key, found)
	}
	result := outcome{scored: &scored{found, digests[0], strings.Join(digests[1:], "+"), len(paths) - 1}}
	s.known.Store(key, result)
	return result
}

func failure(err error) outcome {
	if errors.Is(err, fs.ErrNotExist) {
		return outcome{} // its job is replacing it
	}
	return outcome{why: unreadable, err: err}
}

// hasWATStyle reports whether BLEU is also taken with the Indic tokeniser, as WAT's server seems to.
func hasWATStyle(scorer metrics.Scorer, language string) bool {
	script, known := indic.ScriptOf(language)
	return scorer.Metric == metrics.BLEU && known && script != indic.Latin
}

// measure scores the first of paths against the others.
func measure(paths []string, seenPath, language string, scorer metrics.Scorer) (*measures, error) {
	files, err := textfile.ReadAligned(paths...)
	if err != nil {
		return nil, err
	}
	outputs, references := files[0], files[1:]
	result, err := scorer.Evaluate(outputs, references...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", paths[0], err)
	}
	lengths := result.Stats
	if scorer.Metric != metrics.BLEU {
		if lengths, err = (metrics.Scorer{Tokenizer: scorer.Tokenizer}).Measure(outputs, references...); err != nil {
			return nil, err
		}
	}
	estimate, lines := result.Estimate(), float64(max(len(outputs), 1))
	m := &measures{
		Score:       estimate.Score,
		Unified:     *cmp.Or(result.Unified, &estimate.Score),
		LengthRatio: lengths.BLEUParts().LengthRatio(),
		Loops:       float64(metrics.CountLoops(outputs, references...)) / lines,
		Resampled:   [metrics.Resamples]float64(estimate.Resampled),
	}
	if hasWATStyle(scorer, language) {
		if m.WATStyle, err = (metrics.Scorer{Tokenizer: metrics.TokenizerIndic}).Score(outputs, references...); err != nil {
			return nil, err
		}
	}
	for _, output := range outputs {
		if indic.WrongScript(output, language) {
			m.WrongScript++
		}
	}
	m.WrongScript /= lines
	return m, m.measureUnseen(paths, seenPath, scorer)
}
