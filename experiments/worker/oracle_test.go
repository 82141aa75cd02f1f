//go:build oracle

package worker

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"

	"anuvad/experiments/messages"
)

func TestOracleExplanationsAgreeWithPyTorch(t *testing.T) {
	// Half trained, so that confidences are far from 1, and with few pieces, so that words have several.
	r := trainWordForWord(t, "train.precision=fp32", "train.max_epochs=5", "model.layers=2", "model.positions=40",
		"decode.max_pieces=38", "vocabulary.size=310")
	ask := asker(t, r)
	var questions [][2]string
	for _, line := range []string{"red cat bus", "old blue small", "a zebra on the wall"} {
		for _, prefix := range []string{"", "नीला", "बस पुराना"} {
			questions = append(questions, [2]string{line, prefix})
		}
	}
	input, err := json.Marshal(questions)
	must(t, err)
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/explain_oracle.py", r.Dir)
	python.Env = append(os.Environ(), "PYTHONPATH=../../models/transformer/testdata")
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	must(t, err)
	var answers [][]messages.Word
	must(t, json.Unmarshal(output, &answers))

	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-4*b+1e-7 }
	for i, question := range questions {
		got := ask(messages.Request{Explain: true, Prefix: question[1]}, question[0]).Translations[0].Words
		if len(got) == 0 || !slices.EqualFunc(got, answers[i], func(a, b messages.Word) bool {
			return slices.Equal(a.Pieces, b.Pieces) && near(a.Confidence, b.Confidence) && slices.EqualFunc(a.Attention, b.Attention, near)
		}) {
			t.Errorf("%q:\nanuvad  %+v\nPyTorch %+v", question, got, answers[i])
		}
	}
}
