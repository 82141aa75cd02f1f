package train

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/engine/checkpoint"
	"anuvad/engine/layers"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

const classes = 40

// toy learns to name the class after each example's, and observes its own loop.
type toy struct {
	loop      *Loop
	table     *tensor.Parameter
	output    tensor.Affine
	scores    []float64 // what validations return; the real score once they run out
	dropout   float64
	stopAt    int
	poisonAt  int
	room      int // the most examples that fit in memory, if not 0
	interrupt chan struct{}
}

func (*toy) Size(int) (pieces, predicted int) { return 400, 1 }

func (m *toy) Loss(s *tensor.Scope, examples []int) tensor.Later {
	s.Record()
	var rows, targets []int32
	for _, example := range examples {
		rows, targets = append(rows, int32(example)), append(targets, int32(example+1)%classes)
	}
	loss := s.Learn(func() tensor.Tensor {
		return s.Embed(tensor.Lookup{Table: m.table, Rows: rows, Scale: 1}).Dropout(m.dropout)
	}, m.output, targets)
	if m.room > 0 && len(examples) > m.room {
		s.Empty(1<<30, 1<<20) // after the gradient has been added
	}
	return loss
}

func (m *toy) Stepped(Tally) error {
	if m.loop.Step == m.stopAt {
		close(m.interrupt)
	}
	if m.loop.Step != m.poisonAt {
		return nil
	}
	return m.loop.Parameters.Edit(func(values []float32) error {
		m.output.Bias.Of(values)[3] = float32(math.NaN())
		return nil
	})
}

func (m *toy) Validate() (score float64, err error) {
	if len(m.scores) > 0 {
		score, m.scores = m.scores[0], m.scores[1:]
		return score, nil
	}
	tally, err := Evaluate(m, classes, m.loop.Parameters.Backend())
	return -tally.Perplexity(), err
}

func (*toy) Validated(bool) error { return nil }

var toySettings = Settings{Seed: 1, BatchExamples: 9, LearningRate: 0.05, ClipNorm: 1, MaxEpochs: 12} // 5 steps an epoch

func newToy(t *testing.T, folder string, backend tensor.Backend, settings Settings) *toy {
	set := new(tensor.Parameters)
	m := &toy{dropout: 0.2, table: layers.Embedding(set, "table", classes, 32), output: layers.Linear(set, "output", 32, classes), interrupt: make(chan struct{})}
	Allocate(t, set, backend, 1)
	m.loop = &Loop{Settings: settings, Task: m, Shares: []Share{{classes, classes}}, Parameters: set,
		BestPath: filepath.Join(folder, "best"), LatestPath: filepath.Join(folder, "latest")}
	return m
}

func (m *toy) run() (Ending, error) {
	if err := m.loop.Open(); err != nil {
		return Unended, err
	}
	defer m.loop.Close()
	return m.loop.Run(m, m.interrupt)
}

func (m *toy) mustEnd(t *testing.T, want Ending, step int) {
	t.Helper()
	if ending, err := m.run(); ending != want || err != nil || m.loop.Step != step {
		t.Fatalf("ended with %v, %v at step %d; want %v at %d", ending, err, m.loop.Step, want, step)
	}
}

// endedAt allows a GPU the one step that it had been given already.
func (m *toy) endedAt(step int) bool {
	return m.loop.Step == step || m.loop.Step == step+1 && m.loop.Parameters.Backend().GPU != nil
}

func read(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	Must(t, err)
	return content
}

func TestEachValidationWithoutAGainCutsTheRate(t *testing.T) {
	trained := func(cut float64) (*Loop, []float32) {
		settings, folder := toySettings, t.TempDir()
		settings.RateCut, settings.MaxEpochs = cut, 4
		m := newToy(t, folder, Reference, settings)
		m.scores, m.stopAt = []float64{2, 1, 3}, 17
		m.mustEnd(t, Interrupted, 17)
		m = newToy(t, folder, Reference, settings)
		m.scores = []float64{1}
		m.mustEnd(t, OutOfEpochs, 20)
		return m.loop, Copy(t, m.loop.Parameters)
	}
	loop, cut := trained(0.5)
	if _, constant := trained(0); loop.Rate() != toySettings.LearningRate/4 || slices.Equal(cut, constant) {
		t.Errorf("after two misses the rate is %g, or the weights did not follow it", loop.Rate())
	}
}

// redrawn is a batch of the toy's in which some examples are others.
type redrawn struct {
	*toy
	examples []int
}

func (r redrawn) Loss(s *tensor.Scope, places []int) tensor.Later {
	var examples []int
	for _, place := range places {
		examples = append(examples, r.examples[place])
	}
	return r.toy.Loss(s, examples)
}

func TestResumingRepeatsTheRunBitForBit(t *testing.T) {
	checkResuming(t, func(folder string, backend tensor.Backend) *toy { return newToy(t, folder, backend, toySettings) })
}

func TestResumingRepeatsVariationAveragingAndRDrop(t *testing.T) {
	settings := toySettings
	settings.AverageSteps, settings.RDrop = 5, 1
	checkResuming(t, func(folder string, backend tensor.Backend) *toy {
		m := newToy(t, folder, backend, settings)
		m.loop.Vary = func(examples []int, random *rand.Rand) (Task, error) {
			examples[0] = random.IntN(classes)
			return redrawn{m, examples}, nil
		}
		return m
	})
}

func checkResuming(t *testing.T, toyIn func(folder string, backend tensor.Backend) *toy) {
	for _, backend := range Backends(t) {
		straight, folder := toyIn(t.TempDir(), backend), t.TempDir()
		straight.mustEnd(t, OutOfEpochs, 60)
		if perplexity := -straight.loop.BestScore; perplexity > 1.2 {
			t.Errorf("%+v: the toy's perplexity is still %g", backend, perplexity)
		}
		for _, step := range []int{2, 10, 11, 37} {
			m := toyIn(folder, backend)
			m.stopAt = step
			if ending, err := m.run(); ending != Interrupted || err != nil || !m.endedAt(step) {
				t.Fatalf("%+v: asked to stop at step %d, it ended with %v, %v at %d", backend, step, ending, err, m.loop.Step)
			}
		}
		resumed := toyIn(folder, backend)
		resumed.mustEnd(t, OutOfEpochs, 60)
		if !bytes.Equal(read(t, straight.loop.BestPath), read(t, resumed.loop.BestPath)) {
			t.Errorf("%+v: the best checkpoints differ", backend)
		}
	}
}

func TestRunningOutOfMemorySplitsTheBatchAndMakesTheSameUpdate(t *testing.T) {
	trained := func(room int) (*Loop, []float32) {
		settings := toySettings
		settings.PartPieces, settings.MaxSteps, settings.ClipNorm = 100_000, 7, 0
		m := newToy(t, t.TempDir(), Reference, settings)
		m.room, m.dropout = room, 0
		m.mustEnd(t, OutOfSteps, 7)
		return m.loop, Copy(t, m.loop.Parameters)
	}
	_, want := trained(0)
	loop, got := trained(2)
	if Agree(t, "weights", got, want, 1e-4); loop.FittingPart == 0 || loop.FittingPart > 2*400 {
		t.Errorf("parts of %d pieces", loop.FittingPart)
	}
}

func TestAFittedPartIsRaisedOnlyByAnotherSetting(t *testing.T) {
	saved := []byte(`{"step":3}`) // a checkpoint that says nothing of parts
	for _, start := range []struct{ setting, room, before, want int }{{0, 640, 1280, 640}, {0, 1280, 640, 640}, {0, 320, 640, 320}, {1280, 1280, 1280, 1280}} {
		loop := Loop{PartPieces: 1280}
		err := json.Unmarshal(saved, &loop.Progress)
		Must(t, err)
		if before := loop.FitPart(start.setting, start.room); before != start.before || loop.Part() != start.want {
			t.Errorf("%+v went from %d to %d", start, before, loop.Part())
		}
		saved, err = json.Marshal(loop.Progress)
		Must(t, err)
	}
}

func TestTheRateWarmsUpAndDecays(t *testing.T) {
	for decay, want := range map[Decay][]float64{"none": {0.25, 1, 1, 1}, InverseSqrt: {0.25, 1, 2.0 / 3, 0.5}, Linear: {0.25, 1, 8.0 / 13, 1.0 / 13}} {
		loop := Loop{LearningRate: 1, WarmupSteps: 4, Decay: decay, MaxEpochs: 4, MaxSteps: 99, BatchExamples: 1, Shares: []Share{{4, 4}}}
		for i, step := range []int{1, 4, 9, 16} {
			if got := loop.rateAt(step); math.Abs(got-want[i]) > 1e-12 {
				t.Errorf("%s: the rate of step %d is %g, want %g", decay, step, got, want[i])
			}
		}
	}
}

func TestPatienceCountsValidationsSinceTheBest(t *testing.T) {
	settings := toySettings
	settings.Patience, settings.ValidateEvery = 2, 3
	m := newToy(t, t.TempDir(), Reference, settings)
	m.scores = []float64{1, 0, 2, 2, 1, 9}
	m.mustEnd(t, OutOfPatience, 15)
	if m.loop.BestStep != 9 {
		t.Errorf("the best step is %d, want 9", m.loop.BestStep)
	}
}

func TestAStepLimitEndsInAValidation(t *testing.T) {
	settings := toySettings
	settings.MaxSteps = 3
	m := newToy(t, t.TempDir(), Reference, settings)
	m.mustEnd(t, OutOfSteps, 3)
	Must(t, checkpoint.LoadWeights(m.loop.BestPath, m.loop.Parameters))
}

func TestANaNKeepsTheBestCheckpoint(t *testing.T) {
	for _, backend := range Backends(t) {
		m := newToy(t, t.TempDir(), backend, toySettings)
		m.poisonAt = 12
		if _, err := m.run(); !errors.Is(err, tensor.ErrNotFinite) || !m.endedAt(12) {
			t.Fatalf("%+v: got %v at step %d", backend, err, m.loop.Step)
		}
		Must(t, checkpoint.LoadWeights(m.loop.BestPath, m.loop.Parameters))
		if score, err := m.Validate(); err != nil || score != m.loop.BestScore {
			t.Errorf("%+v: the kept checkpoint scores %g, not %g (%v)", backend, score, m.loop.BestScore, err)
		}
	}
}

func TestATruncatedCheckpointIsNamed(t *testing.T) {
	folder := t.TempDir()
	m := newToy(t, folder, Reference, toySettings)
	m.mustEnd(t, OutOfEpochs, 60)
	Must(t, os.Truncate(m.loop.LatestPath, 5000))
	if _, err := newToy(t, folder, Reference, toySettings).run(); err == nil || !strings.Contains(err.Error(), m.loop.LatestPath+" is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestACheckpointThatCannotBeMappedIsNotCalledDamaged(t *testing.T) {
	m := newToy(t, t.TempDir(), Reference, toySettings)
	// A folder opens and has a size, but mmap refuses it, as it refuses a large file under ulimit -v.
	Must(t, os.MkdirAll(filepath.Join(m.loop.LatestPath, "inner"), 0o700))
	_, err := m.run()
	if err == nil || errors.Is(err, checkpoint.ErrDamaged) || strings.Contains(err.Error(), "delete") || !strings.Contains(err.Error(), m.loop.LatestPath) {
		t.Errorf("got %v", err)
	}
}

func TestADamagedLatestCheckpointGivesWayToTheOneBefore(t *testing.T) {
	whole, folder := newToy(t, t.TempDir(), Reference, toySettings), t.TempDir()
	whole.mustEnd(t, OutOfEpochs, 60)
	m := newToy(t, folder, Reference, toySettings)
	m.stopAt = 17
	m.mustEnd(t, Interrupted, 17)
	Must(t, os.Truncate(m.loop.LatestPath, 5000))
	m = newToy(t, folder, Reference, toySettings)
	m.stopAt = 16 // which it meets only if it went back to step 15
	m.mustEnd(t, Interrupted, 16)
	newToy(t, folder, Reference, toySettings).mustEnd(t, OutOfEpochs, 60)
	if left, _ := os.ReadDir(folder); len(left) != 2 || len(m.loop.Repairs) != 1 || !bytes.Equal(read(t, m.loop.BestPath), read(t, whole.loop.BestPath)) {
		t.Errorf("after %q the folder has %v, or another best", m.loop.Repairs, left)
	}
}

func TestALostBestCheckpointIsRewrittenOrGivenUpOnlyByTheUser(t *testing.T) {
	folder := t.TempDir()
	m := newToy(t, folder, Reference, toySettings)
	m.scores, m.stopAt = []float64{1, 9}, 10
	m.mustEnd(t, Interrupted, 10)
	best := read(t, m.loop.BestPath)
	Must(t, os.Truncate(m.loop.BestPath, 100))
	newToy(t, folder, Reference, toySettings).mustEnd(t, OutOfEpochs, 60)
	if !bytes.Equal(best, read(t, m.loop.BestPath)) {
		t.Error("the best was not written again from the latest checkpoint, which was the same")
	}
	Must(t, os.Truncate(m.loop.BestPath, 100))
	if _, err := newToy(t, folder, Reference, toySettings).run(); !errors.Is(err, checkpoint.ErrDamaged) {
		t.Errorf("got %v", err)
	}
	Must(t, os.Remove(m.loop.BestPath))
	m = newToy(t, folder, Reference, toySettings)
	if m.mustEnd(t, OutOfEpochs, 60); m.loop.BestStep != 60 || checkpoint.Check(m.loop.BestPath) != nil {
		t.Errorf("the best is of step %d, or is not there", m.loop.BestStep)
	}
}

func TestMixWeighsCorporaAndTempersGroups(t *testing.T) {
	corpora := []Corpus{{800, 1, "large"}, {50, 2, "large"}, {100, 1, "small"}, {0, 1, "empty"}}
	for temperature, want := range map[float64][]Share{
		1: {{800, 800}, {50, 100}, {100, 100}, {}},
		2: {{800, 667}, {50, 83}, {100, 250}, {}}, // 30 to 10
	} {
		if got := Mix(corpora, temperature); !slices.Equal(got, want) {
			t.Errorf("temperature %g: %v, want %v", temperature, got, want)
		}
	}
}

func TestAnEpochDrawsEachShareEvenly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 30)
		shares := []Share{{size.Draw(t, "a"), size.Draw(t, "b")}, {size.Draw(t, "c"), size.Draw(t, "d")}}
		counts, drawn := make([]int, shares[0].Examples+shares[1].Examples), order(shares, rapid.Uint64().Draw(t, "seed"), 0)
		for _, example := range drawn {
			counts[example]++
		}
		for i, part := range [][]int{counts[:shares[0].Examples], counts[shares[0].Examples:]} {
			least := shares[i].Drawn / shares[i].Examples
			if slices.Min(part) != least || slices.Max(part) > least+1 || len(drawn) != shares[0].Drawn+shares[1].Drawn {
				t.Fatalf("%v drew %v", shares, counts)
			}
		}
	})
}
