package run

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

const fuzzedStep = `{"event":"step","step":20,"epoch":0.5,"elapsed":3,"train_perplexity":41.5,"learning_rate":5e-4,"tokens_per_s":9000,"memory_mb":80}` + "\n"

func FuzzStepEvent(f *testing.F) {
	f.Add([]byte(fuzzedStep))
	f.Add([]byte(strings.Replace(fuzzedStep, "41.5", "+Inf", 1)))
	f.Fuzz(func(t *testing.T, line []byte) {
		var event Event
		point, ok := parseStep(line)
		if _, err := json.Marshal(point); ok && err != nil {
			t.Fatalf("%+v is not finite", point)
		}
		if err := json.Unmarshal(line, &event); ok && err == nil && event.Point != point {
			t.Fatalf("got %+v, and encoding/json %+v", point, event.Point)
		}
	})
}

// A viewer that follows a log as it grows must end with what one that opens it afterwards has.
func FuzzEventLog(f *testing.F) {
	f.Add(`{"event":"start","step":0,"device":"cpu"}`+"\n"+fuzzedStep+`{"event":"epoch","step":20,"dev_bleu":3,"bleu":{"en-hi":3},"best":true}`+"\n",
		`{"event":"ep`+"\n"+`{"event":"resume","step":10}`+"\n"+fuzzedStep+`{"event":"end","step":20,"state":"finished","message":"done"}`+"\n")
	f.Fuzz(func(t *testing.T, early, late string) {
		r := Run{Dir: t.TempDir()}
		reader, batches := r.Events(), []Batch{}
		for _, text := range []string{early, late} {
			file, err := os.OpenFile(r.path(eventsFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
			if err != nil {
				t.Fatal(err)
			}
			_, _ = file.WriteString(text)
			file.Close()
			batch, err := reader.Next()
			if err != nil {
				t.Fatal(err)
			}
			batches = append(batches, batch)
		}
		whole, err := r.Events().Next()
		if followed := append(batches[0].All, batches[1].All...); err != nil || len(followed)+len(whole.All) > 0 && !reflect.DeepEqual(followed, whole.All) {
			t.Fatalf("followed %+v, but read %+v, %v", followed, whole.All, err)
		}
		var history History
		history.Add(batches[0])
		history.Add(batches[1])
		for _, e := range append(history.Epochs, history.Marks...) {
			if text := e.String(); e.Kind == EpochEvent && (e.Scores == nil || strings.TrimSpace(text) == "") {
				t.Fatalf("a validation is %+v", e)
			}
		}
	})
}

func FuzzStatus(f *testing.F) {
	point := Point{Step: 20, Epoch: 0.5, Elapsed: 3}
	seed, _ := json.Marshal(Status{State: Stopped, Point: point})
	f.Add(seed)
	f.Add([]byte(`{"state":"running","step":-1,"end_step":5,"best":{"step":1,"bleu":{"en-hi":3}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var status Status
		if json.Unmarshal(text, &status) != nil {
			return
		}
		if progress, summary := status.Progress(), status.Summary(); !(progress >= 0 && progress <= 1) {
			t.Fatalf("progress is %v, in %+v", progress, summary)
		}
	})
}
