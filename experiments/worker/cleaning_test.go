package worker

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/messages"
)

func TestALowerCaseModelReadsCapitalsThatItNeverSaw(t *testing.T) {
	answer := asker(t, trainWordForWord(t, "model.source_case=lower"))(messages.Request{}, "Red BLUE bus")
	if answer.Error != "" || answer.Translations[0].Text != "लाल नीला बस" {
		t.Errorf("got %+v", answer)
	}
}

func TestFillersAreLeftOutOnlyPastTheLimit(t *testing.T) {
	useEmptyCache(t)
	data := cacheableCorpus(t)
	for language, added := range map[string]string{"en": "bus\ncat\ntree\nwall\nred\n", "hi": strings.Repeat("एक गाय\n", 5)} {
		path := filepath.Join(data, "train."+language)
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, append(text, added...), 0o600))
	}
	for limit, kept := range map[int]int{0: 5, 4: 0, 5: 5} {
		job, all, _ := readyToEncode(t, createRun(t, data, fmt.Sprint("train.sources_per_target=", limit)).Dir)
		_, notes, err := all.gather(t.Context(), job)
		must(t, err)
		noted := strings.Contains(strings.Join(notes, "\n"), "5 pairs left out, since each one's target")
		if all.count != cachedRows+kept || noted != (kept == 0) {
			t.Errorf("a limit of %d keeps %d pairs, and notes %q", limit, all.count, notes)
		}
	}
}
