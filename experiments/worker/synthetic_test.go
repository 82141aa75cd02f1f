package worker

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// checkSyntheticTags has a synthesiser tag the scenes for another run, twice: straight through, and from a torn file.
func checkSyntheticTags(t *testing.T, synthesiser run.Run) {
	plan, err := recipe.Expand(recipe.Request{Recipe: "vg-tags", Sets: []string{"data.corpora.more.tags=synthetic", "synthesiser.run=" + synthesiser.Dir}})
	must(t, err)
	group, err := run.Create(t.TempDir(), "enriched", plan)
	must(t, err)
	job, err := run.Claim(group.Dir)
	must(t, err)
	defer func() { must(t, job.Finish(run.Stopped, "")) }()
	source := job.Resolved.Sources[slices.IndexFunc(job.Resolved.Sources, corpus.Source.MadeInRun)]
	made := func() []byte {
		must(t, completeData(t.Context(), job, "cpu"))
		content, err := os.ReadFile(source.KeptPath())
		must(t, err)
		must(t, os.Remove(source.KeptPath()))
		return content
	}
	whole := made()
	marked := bytes.Replace(whole, []byte("\n1\t"), []byte("\n1\tkept "), 1) // shows that early rows are not made again
	must(t, os.WriteFile(source.KeptPath()+".partial", marked[:len(marked)*9/10], 0o600))
	if resumed := made(); !bytes.Equal(resumed, marked) || bytes.Count(whole, []byte("\n")) != 4001 || !bytes.Contains(whole, []byte("cricket bat")) {
		t.Errorf("%d bytes were made, and %d when resumed; they start %.300s", len(whole), len(resumed), whole)
	}
}
