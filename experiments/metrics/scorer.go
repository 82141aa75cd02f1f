package metrics

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
)

// Scorer is a metric with its settings. The zero value is sacreBLEU's default, BLEU with 13a.
type Scorer struct {
	Metric    Metric
	Tokenizer Tokenizer // used by BLEU and RIBES; the others define their own units
}

// WithDefaults fills in what s leaves unsaid.
func (s Scorer) WithDefaults() Scorer {
	return Scorer{cmp.Or(s.Metric, BLEU), cmp.Or(s.Tokenizer, Tokenizer13a)}
}

// Signature states every setting behind a score, in sacreBLEU's notation.
func (s Scorer) Signature(references int) string {
	s = s.WithDefaults()
	settings := strings.Replace(definitions[s.Metric].signature, "{tok}", string(s.Tokenizer), 1)
	return fmt.Sprintf("nrefs:%d|%s", references, settings)
}

// Score is the corpus score of outputs. Each set of references has one line per output.
func (s Scorer) Score(outputs []string, references ...[]string) (float64, error) {
	stats, err := s.Measure(outputs, references...)
	if err != nil {
		return 0, err
	}
	return stats.Score(), nil
}

// linesPerWorker is the least work that is worth a goroutine of its own.
const linesPerWorker = 200

// Measure gathers each sentence's statistics. Each set of references has one line per output.
func (s Scorer) Measure(outputs []string, references ...[]string) (Stats, error) {
	for _, set := range references {
		if len(set) != len(outputs) {
			return Stats{}, fmt.Errorf("the output has %d lines but the reference has %d: they must match line for line",
				len(outputs), len(set))
		}
	}
	return s.MeasureEach(len(outputs), len(references), func(i int, lines []string) string {
		for r, set := range references {
			lines[r] = set[i]
		}
		return outputs[i]
	})
}

// MeasureEach is Measure for text that is not held whole. sentence fills in the references of one, and returns its
// output. Several goroutines call it.
func (s Scorer) MeasureEach(count, references int, sentence func(i int, references []string) string) (Stats, error) {
	s = s.WithDefaults()
	if err := s.check(references); err != nil {
		return Stats{}, err
	}
	metric := definitions[s.Metric]
	stats := Stats{s, references, metric.width, make([]float64, count*metric.width)}

	workers := min(runtime.GOMAXPROCS(0), 1+count/linesPerWorker)
	failures := make([]error, workers)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			w := &workspace{tokenizer: s.Tokenizer, symbols: map[string]int32{}}
			lines := make([]string, references)
			for i := worker * count / workers; i < (worker+1)*count/workers; i++ {
				clear(w.symbols)
				if err := metric.measure(w, stats.row(i), sentence(i, lines), lines); err != nil {
					failures[worker] = fmt.Errorf("%s, line %d: %w", metric.title, i+1, err)
					return
				}
			}
		})
	}
	group.Wait()
	if err := cmp.Or(failures...); err != nil {
		return Stats{}, err
	}
	return stats, nil
}

func (s Scorer) check(references int) error {
	if _, known := definitions[s.Metric]; !known {
		return fmt.Errorf("unknown metric %q", s.Metric)
	}
	if _, err := ParseTokenizer(string(s.Tokenizer)); err != nil {
		return err
	}
	if references == 0 {
		return errors.New("there are no references to score against")
	}
	return nil
}

// workspace holds the buffers that one goroutine reuses from sentence to sentence.
type workspace struct {
	splitter
	symbols           map[string]int32 // the current sentence's words, numbered
	output, reference []int32
	charGrams, ngrams ngramTrie
	editor            editor
}

// number replaces words by numbers, which are cheaper to compare and hash.
func (w *workspace) number(into []int32, words []string) []int32 {
	into = into[:0]
	for _, word := range words {
		symbol, seen := w.symbols[word]
		if !seen {
			symbol = int32(len(w.symbols))
			w.symbols[word] = symbol
		}
		into = append(into, symbol)
	}
	return into
}

// MaxAlignedWords bounds a line for TER and RIBES, whose cost grows faster than its length.
const MaxAlignedWords = 10_000

func checkAlignable(output, reference []int32) error {
	if words := max(len(output), len(reference)); words > MaxAlignedWords {
		return fmt.Errorf("%d words are over the limit of %d: put one sentence on each line", words, MaxAlignedWords)
	}
	return nil
}
