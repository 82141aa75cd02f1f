//go:build oracle

package metrics

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/textfile"
)

var update = flag.Bool("update", false, "rewrite "+recordedAnswers)

func askReferenceTools(t *testing.T, text corpus) []byte {
	t.Helper()
	input, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.Command(cmp.Or(os.Getenv("ANUVAD_PYTHON"), "python3"), "testdata/reference_tools.py")
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestOracleRecordedValues(t *testing.T) {
	answers := askReferenceTools(t, recordedCorpus())
	checkAnswers(t, recordedCorpus(), answers)
	if *update {
		if err := os.WriteFile(recordedAnswers, answers, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOracleAwkwardText(t *testing.T) {
	for _, references := range []int{1, 3} {
		t.Run(fmt.Sprint(references, " references"), func(t *testing.T) {
			text := awkwardCorpus(uint64(100+references), 900/references, references)
			text.Baseline = nil
			checkAnswers(t, text, askReferenceTools(t, text))
		})
	}
}

func readReal(t *testing.T, name string) []string {
	t.Helper()
	data := os.Getenv("ANUVAD_TEST_DATA")
	if data == "" {
		t.Skip("ANUVAD_TEST_DATA does not name the real corpora")
	}
	lines, err := textfile.Read(filepath.Join(data, name))
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestOraclePublishedOutputs(t *testing.T) {
	const lines = 500 // sacreBLEU's TER sets the pace
	text := corpus{
		Outputs:    readReal(t, "outputs/ml-en.txt")[:lines],
		Baseline:   readReal(t, "outputs/or-en.txt")[:lines],
		References: [][]string{readReal(t, "wat2021/test/test.en")[:lines]},
	}
	checkAnswers(t, text, askReferenceTools(t, text))
}

// No published output is in an Indic language, so references with their halves swapped stand in.
func TestOracleIndicText(t *testing.T) {
	text := corpus{References: make([][]string, 1)}
	for language := range strings.FieldsSeq("bn gu hi kn ml mr or pa ta te") {
		for _, line := range readReal(t, "wat2021/dev/dev."+language)[:150] {
			words := strings.Split(line, " ")
			half := len(words) / 2
			text.Outputs = append(text.Outputs, strings.Join(slices.Concat(words[half:], words[:half*3/4]), " "))
			text.References[0] = append(text.References[0], line)
		}
	}
	checkAnswers(t, text, askReferenceTools(t, text))
}
