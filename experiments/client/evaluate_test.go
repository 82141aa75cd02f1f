package client

import (
	"os"
	"path/filepath"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func writeFile(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	runtest.Check(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func openFile(t *testing.T, text string) *os.File {
	file, err := os.Open(writeFile(t, t.TempDir(), "text", text))
	runtest.Check(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

func TestEvaluateAddsSplitsAndReplacesNone(t *testing.T) {
	c, model, dir := fakeClient(t), fakeModel(t), t.TempDir()
	evaluate := func(path, name, wantName string, want run.Split) {
		t.Helper()
		e, err := c.Evaluate(t.Context(), model, path, name, func(int, int) {})
		runtest.Check(t, err)
		kept, err := model.Run.ReadSplit(wantName, model.Direction)
		if err != nil || e.Name != wantName || !sameSplit(kept, want) {
			t.Errorf("%s holds %v, %v; want %s to hold %v", e.Name, kept, err, wantName, want)
		}
	}
	news := writeFile(t, dir, "news.en", "a ball\n\na cup\n")
	blind := run.Split{Source: []string{"a ball", "", "a cup"}, Output: []string{"A BALL", "", "A CUP"}}
	evaluate(news, "", "news", blind)
	evaluate(news, "", "news", blind)
	evaluate(writeFile(t, t.TempDir(), "dev.en", "a ball\n\na cup\n"), "", "dev-2", blind)

	writeFile(t, dir, "news.hi", "गेंद\nकुछ\nकप\n")
	referenced := blind
	referenced.References = [][]string{{"गेंद", "कुछ", "कप"}}
	evaluate(news, "", "news-2", referenced)
	evaluate(news, "mine", "mine", referenced)
	model.Beam = 5
	evaluate(news, "", "news-beam5", referenced)

	for name, want := range map[string]string{"mine": "already has", "test": "already has", "../out": "will not do"} {
		_, err := c.Evaluate(t.Context(), model, news, name, nil)
		wantError(t, err, want)
	}
}

func TestEvaluateKeepsNothingThatIsNotOneCheckpointsWholeOutput(t *testing.T) {
	c, model, dir := fakeClient(t), fakeModel(t), t.TempDir()
	_, err := c.Evaluate(t.Context(), model, writeFile(t, dir, "long.en", "a ball\nrefuse\n"), "", func(int, int) {})
	wantError(t, err, "long.en, line 2: too long")
	_, err = c.Evaluate(t.Context(), model, writeFile(t, dir, "news.en", "a ball\n"), "", func(int, int) {
		runtest.Train(t, model.Run, run.Finished, "done", 30)
	})
	wantError(t, err, "better checkpoint")
	if splits := model.Run.Splits(); len(splits) > 0 {
		t.Errorf("the run has %v", splits)
	}
}
