// Package audit reports what is really in a body of parallel text, before any training depends on it.
package audit

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
)

// MaxProblems is how many bad rows of one source are listed. All are counted.
const MaxProblems = 10_000

// FillerSources is the most sources that a target may have before Check calls it a filler.
const FillerSources = 20

// Report is all that Check finds.
type Report struct {
	Sets       []*Set          `json:"sets"`
	Spellings  []MixedSpelling `json:"mixed_spellings"`
	PassedOver []string        `json:"passed_over"` // why files that might have been data were not read
}

// Set is what one source holds.
type Set struct {
	Source corpus.Source `json:"source"`
	// Error says why the source could not be read; nothing else is then filled in.
	Error      string           `json:"error,omitempty"`
	Rows       int              `json:"rows"`       // the usable ones, which the other figures describe
	Skipped    int              `json:"skipped"`    // rows that training leaves out
	Duplicates int              `json:"duplicates"` // rows that repeat an earlier pair
	Fillers    int              `json:"fillers"`    // rows whose target has more than FillerSources different sources
	Sides      []*Side          `json:"sides"`
	BadRows    int              `json:"bad_rows"`
	Problems   []corpus.Problem `json:"problems"`
	// Overlap is nil for training data, and where there is no training data to compare with.
	Overlap *Overlap `json:"overlap,omitempty"`
	// Photos is nil for rows without regions.
	Photos *Photos `json:"photos,omitempty"`
	// Tags is nil for rows without object tags.
	Tags *Tags `json:"tags,omitempty"`

	held    []fingerprint   // of each row, if this is not training data
	regions []region        // of each row, if rows have them
	lastBad int             // the line of the latest bad row
	shared  map[uint64]bool // what this training data has in common with any other split
}

// Check reads every source that corpus.Discover would find at path. It holds 24 bytes for each training row of
// text. Photos are looked for in the images folders, if any are given, and their tags likewise in the tag files.
// progress is told what is being read, from several goroutines.
func Check(path string, images, tags []string, progress func(string)) (Report, error) {
	sources, passedOver, err := corpus.Survey(path)
	if err != nil {
		return Report{}, err
	}
	report := Report{PassedOver: append([]string{}, passedOver...)}
	var train, held []*Set
	for _, source := range sources {
		if source.HasRegions() {
			source.Images = images
		}
		if source.NamesPhotos() {
			if source.TagFiles = tags; !source.HasTags() {
				source.TagFiles = source.NearbyTags()
			}
		}
		set := &Set{Source: source}
		if report.Sets = append(report.Sets, set); source.Split == corpus.Train {
			train = append(train, set)
		} else {
			held = append(held, set)
		}
	}
	if len(tags) > 0 && !slices.ContainsFunc(sources, corpus.Source.NamesPhotos) {
		return report, fmt.Errorf("the rows in %s have no image ids to find their tags by: leave out --tags, or check a Visual Genome", path)
	}
	// The small splits go first, so that training data can stream past their fingerprints.
	readAll(held, nil, progress)
	readAll(train, fingerprintsOf(held), progress)
	for _, set := range held {
		set.Overlap = overlap(set, train)
	}
	report.Spellings = mixedSpellings(report.Sets)
	err = report.checkPhotos(progress)
	return report, err
}

func readAll(sets []*Set, wanted map[uint64]bool, progress func(string)) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, set := range sets {
		workers.Go(func() error {
			progress(set.Source.String())
			if err := set.read(wanted); err != nil {
				*set = Set{Source: set.Source, Error: err.Error()}
			}
			return nil
		})
	}
	_ = workers.Wait() // each set keeps its own error
}

func (s *Set) read(wanted map[uint64]bool) error {
	for _, language := range s.Source.Languages {
		s.Sides = append(s.Sides, newSide(language))
	}
	s.Problems, s.shared = []corpus.Problem{}, map[uint64]bool{}
	d := s.Source.Direction()
	if s.Source.HasTags() {
		s.Tags = &Tags{}
	}
	var pairs []uint64
	var separators separators
	var fillers corpus.Fillers
	err := s.Source.Each(d, func(row corpus.Row) error {
		s.Sides[0].add(row.Source, row.Line)
		s.Sides[1].add(row.Target, row.Line)
		if s.Source.HasRegions() {
			s.regions = append(s.regions, region{line: row.Line, bad: row.Line == s.lastBad, Region: row.Region(nil)})
		}
		separators.add(row)
		fillers.Add(row)
		if s.Tags != nil {
			s.Tags.add(row.Tags, row.Source+" "+row.Target)
		}
		row.Source, row.Target = indic.Unify(row.Source), indic.Unify(row.Target)
		f := fingerprintOf(row, d)
		if pairs = append(pairs, f[wholePair]); s.Source.Split != corpus.Train {
			s.held = append(s.held, f)
		}
		for _, hash := range f {
			if wanted[hash] {
				s.shared[hash] = true
			}
		}
		return nil
	}, s.addProblem)
	slices.Sort(pairs)
	s.Rows, s.Duplicates = len(pairs), len(pairs)-len(slices.Compact(pairs))
	_, s.Fillers = fillers.Beyond(FillerSources)
	for _, side := range s.Sides {
		side.finish(s.Rows)
	}
	if p, found := separators.problem(s); found {
		s.addProblem(p)
	}
	if s.Tags != nil && err == nil {
		s.Tags.finish()
		s.Tags.Coverage, err = s.Source.TagCoverage()
	}
	return err
}

func (s *Set) addProblem(p corpus.Problem) {
	if p.Line != s.lastBad {
		s.BadRows, s.lastBad = s.BadRows+1, p.Line
	}
	if p.Skipped {
		s.Skipped++
	}
	if s.BadRows <= MaxProblems {
		s.Problems = append(s.Problems, p)
	}
}
