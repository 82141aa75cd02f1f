package run_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func logOf(r run.Run) string { return filepath.Join(r.Dir, "events.jsonl") }

func drain(t rapid.TB, reader *run.Reader, history *run.History) (batches int) {
	for more := true; more; batches++ {
		batch, err := reader.Next()
		equal(t, "error", err, nil)
		history.Add(batch)
		more = batch.More
	}
	return batches
}

func TestAnyLogReadsTheSameHoweverItArrives(t *testing.T) {
	r := run.Run{Dir: t.TempDir()}
	measure := rapid.OneOf(rapid.Just(0.0), rapid.Float64Range(-1e30, 1e30))
	rapid.Check(t, func(t *rapid.T) {
		var text []byte
		steps, epochs, step := []run.Point{}, []int{}, 0
		for range rapid.IntRange(0, 30).Draw(t, "events") {
			e := run.Event{Kind: rapid.SampledFrom([]run.Kind{run.StepEvent, run.StepEvent, run.EpochEvent, run.ResumeEvent}).Draw(t, "kind")}
			switch step++; e.Kind {
			case run.StepEvent:
				e.Point = run.Point{Step: step, Epoch: measure.Draw(t, "epoch"), LearningRate: measure.Draw(t, "rate"), MemoryMB: measure.Draw(t, "memory")}
				steps = append(steps, e.Point)
			case run.EpochEvent:
				epochs = append(epochs, step)
			case run.ResumeEvent:
				step = rapid.IntRange(0, step).Draw(t, "rewound to")
				steps = slices.DeleteFunc(steps, func(p run.Point) bool { return p.Step > step })
				epochs = slices.DeleteFunc(epochs, func(s int) bool { return s > step })
				text = append(text, `{"event":"step","step":999,"epo`+"\n"...)
			}
			e.Step = step
			line, _ := json.Marshal(e)
			text = append(append(text, line...), '\n')
		}
		var history run.History
		reader := r.Events()
		for end := 0; ; end += rapid.IntRange(1, 400).Draw(t, "written") {
			equal(t, "write", os.WriteFile(logOf(r), text[:min(end, len(text))], 0o666), nil)
			if drain(t, reader, &history); end >= len(text) {
				break
			}
		}
		got := []int{}
		for _, e := range history.Epochs {
			got = append(got, e.Step)
		}
		equal(t, "epochs", got, epochs)
		equal(t, "steps", append([]run.Point{}, history.Steps...), steps)
	})
}

func TestALongLogComesInSlicesAndANewOneStartsOver(t *testing.T) {
	r := run.Run{Dir: t.TempDir()}
	check(t, os.WriteFile(logOf(r), []byte(strings.Repeat(`{"event":"step","step":1,"epoch":0.5}`+"\n", 250_000)), 0o666))
	var history run.History
	reader := r.Events()
	equal(t, "batches and steps", []int{drain(t, reader, &history), len(history.Steps)}, []int{3, 250_000})

	check(t, os.WriteFile(logOf(r), []byte(`{"step": 7, "event": "step", "from_a_later_version": 1}`+"\n"), 0o666))
	drain(t, reader, &history)
	equal(t, "steps", history.Steps, []run.Point{{Step: 7}})

	check(t, os.WriteFile(logOf(r), make([]byte, 5<<20), 0o666))
	_, err := reader.Next()
	says(t, err, "too long for an event")
}

func TestAJobWritesPastATornLineAndANaN(t *testing.T) {
	r := single(t)
	check(t, os.WriteFile(logOf(r), []byte(`{"event":"step","step":4,"epoch":0.`), 0o666))
	job := runtest.Claim(t, r)
	runtest.Validate(t, job, 1, 0, true)
	check(t, job.Log(run.Event{Kind: run.NaNEvent, Step: 11, TrainPerplexity: math.NaN(), Message: "loss is NaN"}))
	check(t, job.Finish(run.Failed, "NaN"))
	history, err := r.History()
	check(t, err)
	equal(t, "steps", len(history.Steps), 1)
	says(t, history.Marks, "[started on cpu in fp32")
	says(t, history.Marks, "loss is NaN failed: NaN]")
	text, err := os.ReadFile(logOf(r))
	check(t, err)
	for _, field := range []string{`"event":"epoch"`, `"epoch":1,`, `"train_perplexity":50`, `"dev_perplexity":100`, `"dev_bleu":0`, `"tokens_per_s":9000`} {
		says(t, strings.Split(string(text), "\n")[3], field)
	}
}
