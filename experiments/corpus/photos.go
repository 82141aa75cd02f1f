package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"anuvad/experiments/photo"
	"anuvad/experiments/scenes"
	"anuvad/experiments/textfile"
)

// HasRegions reports whether rows have an image and a box.
func (s Source) HasRegions() bool { return s.Format == VisualGenome || s.Generated() }

// PhotoFolders lists where the source's photos are looked for: the folders that it names, or else the publisher's
// folder beside its text, and then one called images there or a level up.
func (s Source) PhotoFolders() []string {
	if len(s.Images) > 0 || s.Format != VisualGenome {
		return s.Images
	}
	text := textfile.PlainName(s.Files[0])
	dir := filepath.Dir(text)
	return []string{strings.TrimSuffix(text, filepath.Ext(text)) + ".images", filepath.Join(dir, "images"), filepath.Join(filepath.Dir(dir), "images")}
}

// Album finds the photos that the source's rows may name.
func (s Source) Album() (photo.Album, error) {
	album := photo.Album{}
	if s.Generated() {
		for _, scene := range scenes.Generate(s.Seed, s.Split) {
			album[strconv.Itoa(scene.ID)] = scenes.Path(s.Seed, scene.ID)
		}
		return album, nil
	}
	for _, folder := range s.PhotoFolders() {
		err := album.Add(folder, 1) // Visual Genome's own archive has two folders of them
		absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
		if err != nil && (len(s.Images) > 0 || !absent) {
			return album, fmt.Errorf("the photos of %s cannot be listed: %w", s, err)
		}
	}
	return album, nil
}

// Region is the row's box, in its photo if the album has that.
func (r Row) Region(album photo.Album) photo.Region {
	return photo.Region{Image: r.Image, Path: album[r.Image], Box: r.Box}
}

// Regions lists the region of each of rows, or is nil if the source has none. Photos that cannot be found have no path.
func (s Source) Regions(rows []Row) []photo.Region {
	if !s.HasRegions() {
		return nil
	}
	album, _ := s.Album() // text is usable without them
	regions := make([]photo.Region, len(rows))
	for i, row := range rows {
		regions[i] = row.Region(album)
	}
	return regions
}
