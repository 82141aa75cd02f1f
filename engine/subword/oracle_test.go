//go:build oracle

package subword

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

func TestOracleSamplingAgreesWithSentencePiece(t *testing.T) {
	const strength, line = 0.2, "redbus लालबस"
	for _, kind := range []string{"unigram", "bpe"} {
		v, model := learn(t, kind, 400)
		python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/sampling_oracle.py", line, fmt.Sprint(strength), fmt.Sprint(draws))
		python.Stdin, python.Stderr = bytes.NewReader(model), os.Stderr
		answer, err := python.Output()
		var want map[string]float64
		if err == nil {
			err = json.Unmarshal(answer, &want)
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Run(kind, func(t *testing.T) { sameShares(t, samplerOf(v, kind, strength).shares(line), want) })
	}
}
