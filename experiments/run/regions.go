package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
)

// regionLine is a line of a split's regions file.
type regionLine struct {
	Image string `json:"image"`
	Box   string `json:"box"`
	Path  string `json:"path,omitempty"`
}

func (r Run) regionsPath(split string, d corpus.Direction) string {
	return r.path(splitsDir, split, d.String()+".regions.jsonl")
}

func (r Run) writeRegions(split string, d corpus.Direction, regions []photo.Region) error {
	if regions == nil {
		return removeFile(r.regionsPath(split, d))
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	for _, region := range regions {
		if err := encoder.Encode(regionLine{region.Image, photo.FormatBox(region.Box), region.Path}); err != nil {
			return err
		}
	}
	return writeFile(r.regionsPath(split, d), text.Bytes())
}

// ReadRegions gives the region of each line of a split, or nil if its data had none. A photo that was not there when the
// split was written, or has gone, is looked for where the run's recipe says.
func (r Run) ReadRegions(split string, d corpus.Direction) ([]photo.Region, error) {
	text, err := os.ReadFile(r.regionsPath(split, d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	album := r.album(split, d)
	var regions []photo.Region
	for raw := range bytes.Lines(text) {
		var line regionLine
		err := json.Unmarshal(raw, &line)
		box, boxErr := photo.ParseBox(line.Box)
		if err != nil || boxErr != nil {
			return nil, fmt.Errorf("%s, line %d is damaged: restore the file, or delete it to do without pictures", r.regionsPath(split, d), len(regions)+1)
		}
		if path := album[line.Image]; path != "" {
			line.Path = path
		}
		regions = append(regions, photo.Region{Image: line.Image, Path: line.Path, Box: box})
	}
	return regions, nil
}

// album is the photos of one of the recipe's own splits, as far as they can be found now.
func (r Run) album(split string, d corpus.Direction) photo.Album {
	resolved, _ := r.Recipe()
	if sources := resolved.Split(split, d); len(sources) == 1 { // several corpora may use one id for different photos
		album, _ := sources[0].Album()
		return album
	}
	return nil
}
