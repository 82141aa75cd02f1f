//go:build oracle

package indic

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// Aksharamukha has its own letters for candra e, tippi, Odia wa and a consonant before h, and respells Tamil srī.
var otherConventions = regexp.MustCompile(`[ॅॲऍੰୱ]|ஸ்ரீ|[्্੍્୍్್][हহਹહହహಹ]`)

func TestOracleRomanisation(t *testing.T) {
	data := os.Getenv("ANUVAD_TEST_DATA")
	if data == "" {
		t.Skip("ANUVAD_TEST_DATA is not set")
	}
	for _, language := range Languages[1:] {
		script, _ := ScriptOf(language)
		text, err := os.ReadFile(filepath.Join(data, "wat2021", "dev", "dev."+language))
		if err != nil {
			t.Fatal(err)
		}
		var words []string
		for _, word := range strings.FieldsFunc(Unify(string(text)), func(r rune) bool { return RuneScript(r) != script }) {
			if !otherConventions.MatchString(word) {
				words = append(words, word)
			}
		}
		python := exec.Command(cmp.Or(os.Getenv("ANUVAD_PYTHON"), "python3"), "testdata/romanise.py", string(script))
		python.Stdin, python.Stderr = strings.NewReader(strings.Join(words, "\n")), os.Stderr
		output, err := python.Output()
		want := strings.Split(string(output), "\n")
		if err != nil || len(want) != len(words) {
			t.Fatalf("%s: %d lines for %d words, %v", language, len(want), len(words), err)
		}
		var differences []string
		for i, word := range words {
			if got := Romanise(word); norm.NFC.String(got) != norm.NFC.String(want[i]) {
				differences = append(differences, word+" "+got+" "+want[i])
			}
		}
		t.Logf("%s: %d of %d words differ", language, len(differences), len(words))
		// The rest are typing errors, such as two vowel signs on one letter, which the standard does not cover.
		if len(differences) > len(words)/500 {
			t.Errorf("%s: %q", language, differences[:min(len(differences), 20)])
		}
	}
}
