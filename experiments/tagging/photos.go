// Package tagging finds the objects in many photos, and keeps their classes in a tag file that can be resumed.
package tagging

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
)

// Photo is one picture to tag.
type Photo struct {
	ID   string `json:"id"`
	Path string `json:"image,omitempty"` // empty if a corpus names it, and it was not found
	// File and Line are the first row of a corpus that names it, if any does.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Failure is a photo that has no tags, as opposed to no objects.
type Failure struct {
	Photo
	Reason string `json:"reason"`
}

func (f Failure) String() string {
	if f.File == "" {
		return f.Reason
	}
	return fmt.Sprintf("%s, line %d: %s", f.File, f.Line, f.Reason)
}

// Named lists the given files and the photos in the given folders, each once, and the paths at which there is nothing.
func Named(paths []string) (photos []Photo, missing []Failure, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := photosAt(path)
		if errors.Is(err, os.ErrNotExist) {
			missing = append(missing, Failure{photoAt(path), path + " does not exist"})
		} else if err != nil {
			return nil, nil, err
		}
		for _, file := range files {
			if absolute, _ := filepath.Abs(file); !seen[absolute] {
				seen[absolute], photos = true, append(photos, photoAt(file))
			}
		}
	}
	if len(photos) == 0 && len(missing) > 0 {
		return nil, nil, fmt.Errorf("%s: name a photo or a folder of them", missing[0])
	}
	return photos, missing, nil
}

func photoAt(path string) Photo {
	return Photo{ID: cmp.Or(photo.ID(path), filepath.Base(path)), Path: path}
}

// photosAt looks one level into a folder's folders, as a corpus does. Unlike an album, it keeps photos that share an id.
func photosAt(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	if files, err = photo.List(path, 1); err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no .jpg, .jpeg or .png files: name a folder of photos, or a corpus with --data", path)
	}
	return files, err
}

// OfCorpus lists the photos that the rows of every split and language at path name, each once, and those that are
// not in the given folders or, with none given, where the corpus keeps them.
func OfCorpus(path string, folders []string) (photos []Photo, missing []Failure, err error) {
	sources, err := corpus.Discover(path)
	if err != nil {
		return nil, nil, err
	}
	sources = slices.DeleteFunc(sources, func(s corpus.Source) bool { return !s.HasRegions() })
	if len(sources) == 0 {
		return nil, nil, fmt.Errorf("the rows in %s name no photos: --data takes Visual Genome's layout, with an image id and a box", path)
	}
	var named []Photo
	found, searched := photo.Album{}, map[string]bool{}
	for _, source := range sources {
		source.Images = folders
		album, err := source.Album()
		if err != nil {
			return nil, nil, err
		}
		for _, folder := range source.PhotoFolders() {
			searched[folder] = true
		}
		err = source.Each(source.Direction(), func(row corpus.Row) error {
			known, seen := found[row.Image]
			if found[row.Image] = cmp.Or(known, album[row.Image]); !seen {
				named = append(named, Photo{ID: row.Image, File: source.Files[0], Line: row.Line})
			}
			return nil
		}, nil)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, p := range named {
		if p.Path = found[p.ID]; p.Path != "" {
			photos = append(photos, p)
		} else {
			missing = append(missing, Failure{p, fmt.Sprintf("there is no photo of image %q", p.ID)})
		}
	}
	if len(photos) == 0 {
		return nil, nil, fmt.Errorf("none of the %d photos that %s names was found: give their folder with --images. These were searched:\n  %s",
			len(named), path, strings.Join(slices.Sorted(maps.Keys(searched)), "\n  "))
	}
	return photos, missing, nil
}
