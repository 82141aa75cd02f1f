package audit

import (
	"cmp"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
)

// BrokenPhoto is the fault of a row whose photo is there and cannot be read.
const BrokenPhoto corpus.Fault = "photo"

// listedMissing is few, because working with only some of a corpus's photos is usual.
const listedMissing = 5

// Photos counts a set's usable rows by what became of their regions. Each row is one of Found, Missing and Broken.
type Photos struct {
	Found        int   `json:"found"`
	Missing      int   `json:"missing"`
	Broken       int   `json:"broken"`
	MissingLines []int `json:"missing_lines"` // the first few
	EmptyBoxes   int   `json:"empty_boxes"`
	Outside      int   `json:"outside"` // boxes that lie wholly outside their photo
	Clamped      int   `json:"clamped"` // and those that lie partly outside
}

type region struct {
	photo.Region
	line int
	bad  bool // the row is already counted among the bad ones
}

// decoded is what reading one photo showed.
type decoded struct {
	bounds image.Rectangle
	err    error
}

// checkPhotos decodes each photo once, however many rows, splits and languages use it.
func (r *Report) checkPhotos(progress func(string)) error {
	sets := slices.DeleteFunc(slices.Clone(r.Sets), func(set *Set) bool { return set.regions == nil })
	byPath := map[string]*decoded{}
	for _, set := range sets {
		album, err := set.Source.Album()
		if err != nil && len(set.Source.Images) > 0 {
			return err
		} else if err != nil {
			r.PassedOver = append(r.PassedOver, err.Error())
		}
		for i, row := range set.regions {
			if path := album[row.Image]; path != "" {
				set.regions[i].Path, byPath[path] = path, &decoded{}
			}
		}
	}
	decodeAll(byPath, progress)
	for _, set := range sets {
		set.checkRegions(byPath)
	}
	return nil
}

func decodeAll(byPath map[string]*decoded, progress func(string)) {
	var workers errgroup.Group
	var started atomic.Int64
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for path, result := range byPath {
		workers.Go(func() error {
			progress(fmt.Sprintf("photo %d of %d", started.Add(1), len(byPath)))
			var picture *image.RGBA
			if picture, result.err = photo.Open(path); result.err == nil {
				result.bounds = picture.Rect
			}
			return nil
		})
	}
	_ = workers.Wait() // each photo keeps its own error
}

func (s *Set) checkRegions(byPath map[string]*decoded) {
	s.Photos = &Photos{MissingLines: []int{}}
	for _, row := range s.regions {
		fault, err := s.Photos.add(row, byPath[row.Path])
		if err != nil {
			s.BadRows += count(!row.bad)
			s.Problems = append(s.Problems, corpus.Problem{File: s.Source.Files[0], Line: row.line, Fault: fault, Detail: err.Error()})
		}
	}
	slices.SortStableFunc(s.Problems, func(a, b corpus.Problem) int { return cmp.Compare(a.Line, b.Line) })
	rows, line := 0, 0
	s.Problems = slices.DeleteFunc(s.Problems, func(p corpus.Problem) bool {
		rows, line = rows+count(p.Line != line), p.Line
		return rows > MaxProblems
	})
}

// add counts a row, and returns any fault that only its photo reveals. Reading the text has reported an empty box.
func (p *Photos) add(row region, picture *decoded) (corpus.Fault, error) {
	p.EmptyBoxes += count(row.Box.Empty())
	switch {
	case picture == nil:
		if p.Missing++; p.Missing <= listedMissing {
			p.MissingLines = append(p.MissingLines, row.line)
		}
		return "", nil
	case picture.err != nil:
		p.Broken++
		return BrokenPhoto, picture.err
	}
	if p.Found++; row.Box.Empty() {
		return "", nil
	}
	inside, err := photo.Clamp(row.Box, picture.bounds)
	p.Outside += count(err != nil)
	p.Clamped += count(err == nil && inside != row.Box)
	return corpus.BadBox, err
}
