//go:build oracle

package analysis

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"anuvad/experiments/run/runtest"
	"anuvad/experiments/textfile"
)

var update = flag.Bool("update", false, "rewrite "+recordedAnswers)

func askCompareMT(t *testing.T, x texts) []byte {
	t.Helper()
	var answers bytes.Buffer
	question, err := json.Marshal(x)
	runtest.Check(t, err)
	script := exec.Command(cmp.Or(os.Getenv("ANUVAD_PYTHON"), "python3"), "testdata/compare_mt_summaries.py")
	script.Stdin, script.Stdout, script.Stderr = bytes.NewReader(question), &answers, t.Output()
	runtest.Check(t, script.Run())
	checkAgainstCompareMT(t, x, answers.Bytes())
	return answers.Bytes()
}

func TestOracleGeneratedOutputs(t *testing.T) {
	if answers := askCompareMT(t, generatedTexts()); *update {
		runtest.Check(t, os.WriteFile(recordedAnswers, answers, 0o644))
	}
}

// The published outputs translate one multi-way test set into English, so any two share their reference.
func TestOraclePublishedOutputs(t *testing.T) {
	read := func(name string) []string {
		if os.Getenv("ANUVAD_TEST_DATA") == "" {
			t.Skip("the published outputs are under ANUVAD_TEST_DATA, which is not set")
		}
		lines, err := textfile.Read(filepath.Join(os.Getenv("ANUVAD_TEST_DATA"), name))
		runtest.Check(t, err)
		return lines
	}
	reference := read("wat2021/test/test.en")
	askCompareMT(t, texts{Reference: reference, Outputs: [][]string{read("outputs/ml-en.txt"), read("outputs/or-en.txt")}})
	askCompareMT(t, texts{
		Reference: reference, Outputs: [][]string{read("outputs/hi-en.txt"), read("outputs/bn-en.txt")},
		Training: read("wat2021/train/mkb/en-hi/train.en"),
	})
}
