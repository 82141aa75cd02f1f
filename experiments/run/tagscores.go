package run

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"anuvad/experiments/corpus"
)

// TagScore is how well a run that writes tags does on dev in one direction, beside a guess that ignores the sentences.
type TagScore struct {
	Direction   corpus.Direction `json:"direction"`
	F1          float64          `json:"f1"`
	Commonest   []string         `json:"commonest"` // the training tags that do best when given for every row
	CommonestF1 float64          `json:"commonest_f1"`
}

func (s TagScore) String() string {
	return fmt.Sprintf("dev %s: the tags have an F1 of %.1f, against %.1f for always giving the commonest (%s)",
		s.Direction, s.F1, s.CommonestF1, strings.Join(s.Commonest, ", "))
}

// The scores lie with the outputs that they describe, and so go when those do.
func (r Run) tagScoresPath() string { return r.path(splitsDir, corpus.Dev, "tag-f1.json") }

// WriteTagScores records the scores of the dev split as it is written.
func (r Run) WriteTagScores(scores []TagScore) error { return writeJSON(r.tagScoresPath(), scores) }

// TagScores is nil for a run that writes no tags, or has not finished.
func (r Run) TagScores() (scores []TagScore, err error) {
	if err = readJSON(r.tagScoresPath(), &scores); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return scores, err
}
