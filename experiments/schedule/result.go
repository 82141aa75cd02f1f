package schedule

import (
	"slices"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
)

// Result is where a run or an experiment stands, with the scores of what has finished.
type Result struct {
	Name  string      `json:"name"`
	Dir   string      `json:"dir"`
	State run.State   `json:"state"`
	Runs  []RunResult `json:"runs"`
}

// RunResult is one run's part in a Result.
type RunResult struct {
	run.Run
	run.Status
	Splits []SplitScores `json:"splits,omitempty"`
	// Tags stands in place of Splits for a run that writes tags.
	Tags []run.TagScore `json:"tags,omitempty"`
}

// SplitScores scores the best checkpoint's output for a split that has references.
type SplitScores struct {
	Split     string           `json:"split"`
	Direction corpus.Direction `json:"direction"`
	Scores    metrics.Report   `json:"scores"`
}

// ResultOf scores every split of a finished run. Of an experiment's runs it scores only dev: the table has the rest.
func ResultOf(group run.Group) (Result, error) {
	result := Result{Name: group.Name, Dir: group.Dir, State: group.Summary().State}
	for _, entry := range group.Runs {
		part := RunResult{Run: entry.Run, Status: entry.Status}
		if entry.Status.State == run.Finished {
			splits := slices.DeleteFunc(entry.Splits(), func(name string) bool { return group.Experiment && name != corpus.Dev })
			var err error
			if part.Tags, err = entry.TagScores(); err == nil && part.Tags == nil {
				part.Splits, err = scoreSplits(entry.Run, splits)
			}
			if err != nil {
				return result, err
			}
		}
		result.Runs = append(result.Runs, part)
	}
	return result, nil
}

func scoreSplits(r run.Run, names []string) ([]SplitScores, error) {
	var scores []SplitScores
	for _, name := range names {
		for _, direction := range r.SplitDirections(name) {
			split, err := r.ReadSplit(name, direction)
			if err != nil {
				return nil, err
			}
			if len(split.References) == 0 {
				continue
			}
			report, err := metrics.NewReport(metrics.Tokenizer13a, nil, split.Output, split.References...)
			if err != nil {
				return nil, err
			}
			scores = append(scores, SplitScores{name, direction, report})
		}
	}
	return scores, nil
}
