//go:build oracle

package typeset

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/indic"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/textfile"
)

func TestOracleShaping(t *testing.T) {
	data := os.Getenv("ANUVAD_TEST_DATA")
	if data == "" {
		t.Skip("ANUVAD_TEST_DATA is not set")
	}
	s := setter(t)
	folder, err := FindFonts()
	runtest.Check(t, err)
	for _, language := range indic.Languages[1:] {
		script, _ := indic.ScriptOf(language)
		lines, err := textfile.Read(filepath.Join(data, "wat2021", "dev", "dev."+language))
		runtest.Check(t, err)
		words := strings.FieldsFunc(strings.Join(lines, " "), func(r rune) bool { return indic.RuneScript(r) != script })
		python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/harfbuzz_glyphs.py", fontFile(folder, script))
		python.Stdin, python.Stderr = strings.NewReader(strings.Join(words, "\n")), os.Stderr
		output, err := python.Output()
		runtest.Check(t, err)
		want := strings.Split(strings.ReplaceAll(string(output), ",", ""), "\n")
		for i, word := range words {
			var ids []int
			for _, g := range s.shapeWord(word).glyphs {
				ids = append(ids, int(g.id))
			}
			if fmt.Sprint(ids) != want[i] {
				t.Fatalf("%s has the glyphs %v, and %s in HarfBuzz", word, ids, want[i])
			}
		}
	}
}
