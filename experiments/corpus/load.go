package corpus

import (
	"fmt"
	"image"
)

const english = "en"

// Row is one sentence with its translation, both exactly as the file has them.
type Row struct {
	Source, Target string
	More           []string        // further references
	Line           int             // in the file, from 1
	Image          string          // the photo's id, if any
	Box            image.Rectangle // empty if there is none, or it cannot be read
	Tags           []string        // the first objects in the photo, if the source has tags; rows of one photo share the slice
}

// Fault is a kind of bad row.
type Fault string

// The faults.
const (
	BadColumns  Fault = "columns"
	BadBox      Fault = "box"
	BlankText   Fault = "blank"
	WrongScript Fault = "script"
	NoTags      Fault = "tags"
)

// Problem is something wrong with one row. Nothing is ever repaired.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Fault   Fault  `json:"fault"`
	Detail  string `json:"detail"`
	Skipped bool   `json:"skipped"` // the row is left out, which happens only to training data
}

func (p Problem) String() string { return fmt.Sprintf("%s, line %d: %s", p.File, p.Line, p.Detail) }

// Set is a whole Source, read in one direction.
type Set struct {
	Rows     []Row
	Problems []Problem
}

// Sources lists the text to translate.
func (s Set) Sources() []string {
	sources := make([]string, len(s.Rows))
	for i, row := range s.Rows {
		sources[i] = row.Source
	}
	return sources
}

// Tags lists each row's tags.
func (s Set) Tags() [][]string {
	tags := make([][]string, len(s.Rows))
	for i, row := range s.Rows {
		tags[i] = row.Tags
	}
	return tags
}

// References has one list for each reference, each as long as Rows. Ask the Source whether it has any.
func (s Set) References() [][]string {
	var references [][]string
	for i, row := range s.Rows {
		for j, text := range append([]string{row.Target}, row.More...) {
			if j == len(references) {
				references = append(references, make([]string, len(s.Rows)))
			}
			references[j][i] = text
		}
	}
	return references
}

// Load reads the whole source.
func (s Source) Load(d Direction) (Set, error) {
	var set Set
	keep := func(row Row) error {
		set.Rows = append(set.Rows, row)
		return nil
	}
	if err := s.Each(d, keep, func(p Problem) { set.Problems = append(set.Problems, p) }); err != nil {
		return Set{}, err
	}
	return set, nil
}

// Each calls visit with every row in file order, in constant memory, and report (which may be nil) with every problem.
// Both directions give the same rows. Training data loses the rows that are unusable; other splits keep every row, and
// fail at one whose columns cannot be told apart. An error from visit ends the reading and is returned as it is.
func (s Source) Each(d Direction, visit func(Row) error, report func(Problem)) error {
	if err := s.Validate(); err != nil {
		return err
	}
	if !s.Serves(d) {
		return fmt.Errorf("corpus %s has no %s pairs", s, d)
	}
	if report == nil {
		report = func(Problem) {}
	}
	if d.From != s.Languages[0] {
		forward := visit
		visit = func(row Row) error {
			row.Source, row.Target, row.More = row.Target, row.Source, nil
			return forward(row)
		}
	}
	if s.MadeInRun() {
		kept, err := s.kept()
		if err != nil {
			return err
		}
		return kept.read(visit, report)
	}
	if s.HoldOut != nil {
		return s.eachHeld(visit, report)
	}
	return s.read(visit, report)
}
