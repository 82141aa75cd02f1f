package tomlfile

import (
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"anuvad/experiments/textfile/textfiletest"
)

func TestLimitsHoldForThePackedText(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("# a comment\n", MaxBytes/10):      "over 4 MB",
		"a = '''\n'''\nb = " + strings.Repeat("[", 9000):  "line 3: brackets or keys are nested",
		"a = " + strings.Repeat("{a=", 9000):              "line 1: brackets or keys are nested",
		"\na" + strings.Repeat(`."b,c"`, 9000) + " = 1":   "line 2: brackets or keys are nested",
		"a = " + strings.Repeat("[\"]\", # ]\n", 9000):    "line 13: brackets or keys are nested",
		`a = ["""x"""", ` + strings.Repeat(`['"', `, 900): "line 1: brackets or keys are nested",
	} {
		if _, err := Read(textfiletest.Save(t, "r.toml.gz", textfiletest.Gzip(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", text, err, want)
		}
	}
}

func TestTextAndNumbersAreNotNesting(t *testing.T) {
	deep := strings.Repeat("[{.", 20)
	text := "a = \"\\\"" + deep + "\" # " + deep + "\nb = '" + deep + "'\nc = \"\"\"\n" + deep + "\"\"\"\nd = [" + strings.Repeat("0.5, ", 20) + "]"
	if err := CheckDepth(text); err != nil {
		t.Error(err)
	}
}

func depthOf(value any) (depth int) {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range value {
			depth = max(depth, 1+depthOf(inner))
		}
	case []any:
		for _, inner := range value {
			depth = max(depth, 1+depthOf(inner))
		}
	}
	return depth
}

// Lists hidden behind any text must be seen, if the parser would see them.
func FuzzDepth(f *testing.F) {
	f.Add(`"a\"", '''b'''', """c\` + "\n" + `""", # d` + "\n")
	f.Fuzz(func(t *testing.T, before string) {
		var tree map[string]any
		text := "v = [" + before + strings.Repeat("[", MaxDepth) + "1" + strings.Repeat("]", MaxDepth+1)
		if CheckDepth(text) != nil {
			return
		}
		if _, err := toml.Decode(text, &tree); err == nil && depthOf(tree["v"]) > MaxDepth && !strings.Contains(before, ".") {
			t.Fatalf("%q passed", text)
		}
	})
}
