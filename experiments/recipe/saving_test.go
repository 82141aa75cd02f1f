package recipe

import (
	"strings"
	"testing"

	"anuvad/experiments/textfile/textfiletest"
)

func TestRecipesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"notice = 'मेरा\u2028data'\n\ndata.languages = ['hi']\n[model]\nwidth = 64\nnorm = 'pre'\n[[phase]]\nname = 'First'\ntrain.patience = 7\n",
		"Notice = 'मेरा\u2028data'\nDATA.Languages = ['hi']\n[Model]\nWidth = 64\nNORM = 'Pre'\n[[Phase]]\nName = 'First'\nTrain.Patience = 7\n",
	} {
		textfiletest.EachSaving(t, "my recipe.toml", text, func(t *testing.T, path string) {
			plan := expand(t, path, "")
			r := plan.Runs[0]
			equal(t, "name", strings.ToLower(plan.Name), "my-recipe")
			equal(t, "settings", []any{r.Model.Width, r.Model.Norm, r.Train.Patience, r.Labels.Phase}, []any{64, "pre", 7, "First"})
		})
	}
}

func TestAStrayCarriageReturnInARecipeIsNamed(t *testing.T) {
	_, err := Expand(Request{Recipe: textfiletest.Save(t, "mine.toml", "seed = 1\n# a\rb\n")})
	refused(t, err, "mine.toml: toml: line 2")
}

func TestOnlyKeysLoseTheirLetterCase(t *testing.T) {
	d, err := parseDocument("[Data.Corpora.IITB]\nWeight = 2.0\nSplits.News = ['a.tsv']", "/")
	equal(t, "error", err, nil)
	equal(t, "values", d.values, map[string]any{"data.corpora.IITB.weight": 2.0, "data.corpora.IITB.splits.News": []any{"/a.tsv"}})
	_, err = parseDocument("seed = 1\nSeed = 2", "/")
	refused(t, err, "Seed is also written")
}

func TestDeepNestingIsRefusedBeforeItIsParsed(t *testing.T) {
	deep := strings.Repeat("{a=", 500) + "1" + strings.Repeat("}", 500)
	_, err := Expand(Request{Recipe: textfiletest.Save(t, "deep.toml", "seed = "+deep)})
	refused(t, err, "deep.toml, line 1: brackets or keys are nested")
	_, err = Expand(Request{Recipe: "scenes", Sets: []string{"seed=" + deep}})
	refused(t, err, "must be a whole number")
}
