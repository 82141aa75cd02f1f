package endtoend

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// synthetic trains tiny helpers, and then a run on monolingual text that they translate and tag.
func synthetic(name string) []string {
	args := train("mbart-tags-synthetic", name, "model.kind=transformer", "decode.beam=1", "decode.max_pieces=12", "data.corpora.captions.monolingual=")
	for _, set := range slices.Clone(args) {
		if table, _, isKey := strings.Cut(set, "."); isKey && slices.Contains([]string{"vocabulary", "model", "train", "decode"}, table) {
			args = append(args, "--set", "synthesiser."+set, "--set", "translator."+set)
		}
	}
	return append(args, "--set", "synthesiser.train.warmup_steps=20")
}

func TestOneCommandTrainsOnSyntheticRows(t *testing.T) {
	l := newLab(t)
	const marked = "train en-hi (synthetic en and tags)"
	l.anuvad(0, append(synthetic("chain"), "--dry-run")...).says("3 runs for 1 score", marked)
	l.anuvad(0, synthetic("chain")...).says("the tags have an F1 of")
	if table := l.anuvad(0, "table", "chain").says("shuffled").stdout.String(); strings.Contains(table, "synthesiser") || strings.Contains(table, "hi-en") {
		t.Errorf("the table has a helper:\n%s", table)
	}
	l.start("a red bat\n", "translate", "chain", "--tags", "cricket bat").exits(0)
	l.anuvad(0, "data", "check", filepath.Join(l.runs, "chain", "en-hi", "synthetic")).says(marked)
}
