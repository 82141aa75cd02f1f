package translate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

// glossary is an engine that translates word by word, and after a forced word marks the rest with a prime.
type glossary struct {
	requests []messages.Request
	err      error
	closed   bool
}

var hindi = map[string]string{"a": "एक", "red": "लाल", "bus": "बस"}

func (g *glossary) Close() error {
	g.closed = true
	return nil
}

func (g *glossary) Translate(_ context.Context, request messages.Request) ([]messages.Translation, error) {
	g.requests = append(g.requests, request)
	source, prefix := strings.Fields(request.Lines[0]), strings.Fields(request.Prefix)
	var t messages.Translation
	var output []string
	for i, word := range source {
		text, known := hindi[word]
		if !known || request.To != "hi" {
			text = request.To + ":" + word
		}
		if i < len(prefix) {
			text = prefix[i]
		} else if len(prefix) > 0 {
			text += "′"
		}
		attention := make([]float64, len(source))
		attention[i] = 0.8
		attention[0] += 0.2
		output = append(output, text)
		t.SourceWords = append(t.SourceWords, messages.Word{Text: word, Pieces: slices.DeleteFunc([]string{"▁" + word[:1], word[1:]}, func(p string) bool { return p == "" })})
		t.Words = append(t.Words, messages.Word{Text: text, Pieces: []string{"▁" + text}, Confidence: 0.9 / float64(i+1), Attention: attention})
	}
	for _, tag := range slices.Concat(request.Tags...) {
		t.SourceWords = append(t.SourceWords, messages.Word{Text: tag})
	}
	t.Text = strings.Join(output, " ")
	for i := range max(request.Beam, 1) {
		t.NBest = append(t.NBest, messages.Candidate{Text: t.Text + strings.Repeat(" है", i), Probability: 0.4 / float64(i+1)})
	}
	for i := range request.Alternatives {
		t.Alternatives = append(t.Alternatives, messages.Candidate{Text: fmt.Sprintf("word%d-choice%d", len(prefix)+1, i+1), Probability: 0.5 / float64(i+1)})
	}
	return []messages.Translation{t}, g.err
}

// texts lists what the engine was asked to translate freely.
func (g *glossary) texts() []string {
	var texts []string
	for _, request := range g.requests {
		if request.Explain && request.Beam == 0 && request.Prefix == "" {
			texts = append(texts, request.Lines[0])
		}
	}
	return texts
}

func open(t *testing.T, runs ...run.Run) (*screentest.Driver, *Model, *glossary) {
	host, engine := &screen.Host{RunsLoaded: true}, &glossary{}
	m := New(host)
	m.engine = engine
	d := screentest.New(t, host, m)
	var request screen.OpenTranslate
	for _, r := range runs {
		request.Runs = append(request.Runs, r.Dir)
	}
	d.Send(request, screen.Shown{})
	return d, m, engine
}

func create(t *testing.T, name string, sets ...string) run.Run {
	return runtest.Create(t, t.TempDir(), name, "scenes", sets...).Runs[0].Run
}

// train gives a run a checkpoint with that BLEU, and a dev sentence.
func train(t *testing.T, r run.Run, epoch int, bleu float64) run.Run {
	job := runtest.Claim(t, r)
	runtest.Check(t, os.WriteFile(r.BestPath(), nil, 0o666))
	runtest.Check(t, job.Log(run.Event{
		Kind: run.EpochEvent, Step: 10 * epoch, Epoch: float64(epoch), Best: true, Scores: &run.Scores{DevBLEU: bleu},
		Samples: []run.Sample{{Direction: "en-hi", Source: "a bus", Reference: "एक बस"}},
	}))
	runtest.Check(t, job.Finish(run.Stopped, ""))
	return r
}

func trained(t *testing.T, name string, sets ...string) run.Run {
	return train(t, create(t, name, sets...), 3, 31.5)
}
