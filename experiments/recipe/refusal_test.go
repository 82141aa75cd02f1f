package recipe

import (
	"path/filepath"
	"strings"
	"testing"
)

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	dir := wat(t, "hi", "ta")
	many := "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18"
	for sets, want := range map[string]string{
		"train.max_epoch=3":             "unknown key train.max_epoch: [train] has average_steps, batch_sentences",
		"max_epochs=3":                  "did you mean train.max_epochs",
		"seed.x=3":                      "seed takes a value",
		"train=3":                       "train is a table",
		"seed":                          "is not key=value",
		"seed=1.5":                      "seed = 1.5: it must be a whole number",
		"seed=[]":                       "seed is an empty list",
		"seed=1,2,1":                    "seed lists 1 twice",
		"seed=[[1]]":                    "whole number",
		"model.dropout=nan":             "model.dropout = NaN must be from",
		"model.dropout=0.1,lots":        "model.dropout = \"lots\": it must be a number",
		"model.heads=8,7":               "model.heads = 7 must divide",
		"vocabulary.kind=char":          "one of unigram, bpe, word",
		"decode.max_pieces=300":         "needs model.positions",
		"train.rdrop=5 model.dropout=0": "model.dropout is 0",
		"train.unigram_alpha=0.5 vocabulary.kind=bpe":   "use train.bpe_dropout",
		"train.bpe_dropout=0.1 vocabulary.kind=unigram": "use train.unigram_alpha",
		"per_direction=yes":                             "true or false",
		"setup=all":                                     "setup = \"all\" must be one of",
		"model.language_tags=none":                      "leave one of them out",
		"directions=en-fr":                              "directions has en-fr",
		"directions=english":                            "directions = \"english\"",
		"setup=no-tag directions=en-hi":                 "no setup learns",
		"data.languages=fr":                             "data.languages has fr",
		"data.roles.pmi=flores":                         "--set data.roles.pmi=NAME",
		"data.corpora.pmi.weight=0":                     "data.corpora.pmi.weight = 0",
		"data.corpora.absent.weight=2":                  "data.corpora.absent has no files",
		"data.hold_out.dev=3":                           "this has one",
		"phase.9.train.patience=1":                      "no phase 9",
		"phase.2.model.width=64":                        "unknown key phase.phase2-pmi.model.width",
		"phase.2.train.patience=-1":                     "phase phase2-pmi: train.patience = -1",
		"phase.2.from=phase2-all":                       "must name an earlier phase",
		"phase.1.corpora=absent":                        "corpus \"absent\"",
		"phase.1.dev=other":                             "no dev pairs",
		"train.patience=0 train.max_epochs=0":           "never end",
		"seed=" + many + " model.layers=" + many + " decode.beam=" + many: "over 5000 runs",
	} {
		t.Run(sets, func(t *testing.T) {
			_, err := Expand(Request{Recipe: "tag-setups", Data: dir, Sets: SplitSets(sets)})
			refused(t, err, want)
		})
	}
	_, err := Expand(Request{Recipe: "vg-paper", Data: dir, Sets: []string{"per_direction=false"}})
	refused(t, err, "would write hi, ta with no tag")
	_, err = Expand(Request{Recipe: "vg-papr"})
	refused(t, err, "scenes, vg-paper")
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		"[network]\nwidth = 3":                      "bad.toml: unknown key network.width",
		"[network]":                                 "unknown key network",
		"# nothing":                                 "the recipe is empty",
		"seed = 1\nseed = 2":                        "line 2",
		"[phase]\nname = 'a'":                       "double brackets",
		"[[phase]]\nname = '../a'":                  "phase.name",
		"[[phase]]\nname='a'\n[[phase]]\nname='a'":  "a name of its own",
		"format = 2\nseed = 'new'":                  "format 2",
		"[data.corpora.a]\nlanguages = ['en','hi']": "data.corpora.a: it has languages and no files",
	} {
		_, err := Expand(Request{Recipe: write(t, filepath.Join(t.TempDir(), "bad.toml"), text)})
		refused(t, err, want)
	}
}

func TestSetsSurviveALine(t *testing.T) {
	sets := []string{"seed=[1, 2]", "data.path=/my data/hvg", "vocabulary.kind=bpe"}
	again := SplitSets(JoinSets(sets))
	equal(t, "count", len(again), len(sets))
	for i := range sets {
		_, want, _ := parseSet(sets[i])
		_, got, _ := parseSet(again[i])
		equal(t, sets[i], got, want)
	}
}

func FuzzRecipe(f *testing.F) {
	for _, name := range Names() {
		text, _ := builtinText(name)
		f.Add(text, "phase.1.corpora=[[a],[b,'c']]")
	}
	f.Fuzz(func(t *testing.T, text, sets string) {
		d, err := parseDocument(text, "/")
		if err != nil || d.override(SplitSets(sets), "/") != nil {
			return
		}
		points, _ := d.points()
		for _, at := range points {
			if _, err := at.cell(); err != nil {
				t.Errorf("a value that was accepted cannot be set: %v", err)
			}
		}
	})
}
