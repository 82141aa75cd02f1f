package translate

import (
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/tui/screen"
)

// example is a dev sentence to try.
type example struct {
	direction string
	entry
}

// loadExamples takes sentences to try from the run's first validation.
func (t *translator) loadExamples(host *screen.Host) {
	if t.examplesAsked || t.Status.Best == nil {
		return
	}
	t.examplesAsked = true
	r, events, tagged := t.Run, t.Events(), t.Status.ReadsTags
	host.Go(func() func() {
		for {
			batch, err := events.Next()
			if len(batch.Epochs) > 0 {
				var examples []example
				for _, sample := range batch.Epochs[0].Samples {
					e := example{sample.Direction, entry{text: sample.Source}}
					if tagged {
						e.tags = strings.Join(tagsOf(r, sample), ",")
					}
					examples = append(examples, e)
				}
				return func() { t.examples = examples }
			}
			if err != nil || !batch.More {
				return nil // the screen does without
			}
		}
	})
}

// tagsOf finds a sample's row by both of its texts, since one source may be translated otherwise in another photo.
func tagsOf(r run.Run, sample run.Sample) []string {
	direction, _ := corpus.ParseDirection(sample.Direction)
	dev, err := r.ReadSplit(corpus.Dev, direction)
	if err != nil { // it is written when training ends
		resolved, _ := r.Recipe()
		set, _ := resolved.Load(corpus.Dev, direction) // without the data, the sentence comes without tags
		dev = run.Split{Source: set.Sources(), References: set.References(), Tags: set.Tags()}
	}
	for i, tags := range dev.Tags {
		if dev.Source[i] == sample.Source && len(dev.References) > 0 && dev.References[0][i] == sample.Reference {
			return tags
		}
	}
	return nil
}
