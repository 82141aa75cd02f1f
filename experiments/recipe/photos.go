package recipe

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
)

// setImages says where the photos of every Visual Genome among sources are.
func setImages(sources []corpus.Source, folders []string) error {
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("data.images = %q is not a folder", folder)
		}
	}
	used := len(folders) == 0
	for i := range sources {
		if sources[i].Format == corpus.VisualGenome {
			sources[i].Images, used = folders, true
		}
	}
	if !used {
		return unmatchedError("data.images is for a Visual Genome, whose rows name their photos: give one with --data")
	}
	return nil
}

// anchorModel makes absolute the values that are folders or files, and leaves those that are names of pretrained models.
func anchorModel(value any, dir string) any {
	if list, ok := value.([]any); ok {
		list = slices.Clone(list)
		for i, item := range list {
			list[i] = anchorModel(item, dir)
		}
		return list
	}
	folder, err := filepath.Abs(show(anchor(value, dir)))
	if _, statErr := os.Stat(folder); err == nil && statErr == nil && value != "" {
		return folder
	}
	return value
}

// photoRows counts the rows that a captioner can use.
func (l *library) photoRows(source corpus.Source) (int, error) {
	return remember(l, identity("photos", source), func() (rows int, err error) {
		album, err := source.Album()
		if err != nil {
			return 0, err
		}
		err = source.Each(source.Direction(), func(row corpus.Row) error {
			if album[row.Image] != "" {
				rows++
			}
			return nil
		}, nil)
		if err == nil && rows == 0 {
			err = fmt.Errorf("no row of %s has a photo in %s: say where they are with --set data.images=DIR", source, strings.Join(source.PhotoFolders(), ", "))
		}
		return rows, err
	})
}

// checkCaptioner refuses data that a captioner cannot learn from.
func (r Resolved) checkCaptioner() error {
	if len(r.Directions) > 1 {
		return fmt.Errorf("a captioner learns one direction, and not %s: set per_direction to true", show(r.Directions))
	}
	for _, source := range r.Sources {
		if !source.HasRegions() {
			return fmt.Errorf("a captioner needs rows with an image id and a box, as a Visual Genome has, and %s has only text", source)
		}
	}
	return nil
}
