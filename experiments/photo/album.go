package photo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Album is the paths of photos, by image id.
type Album map[string]string

// ID is the image id that a file's name gives, or "" if the name is not a photo's.
func ID(path string) string {
	name := filepath.Base(path)
	ending := filepath.Ext(name)
	if strings.HasPrefix(name, ".") || !slices.Contains([]string{".jpg", ".jpeg", ".png"}, strings.ToLower(ending)) {
		return ""
	}
	return strings.TrimSuffix(name, ending)
}

// List returns a folder's photos, and then those of the folders within it down to the given depth.
func List(folder string, depth int) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var paths, deeper []string
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if ID(path) != "" {
			paths = append(paths, path)
		} else if depth > 0 && !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			if info, err := os.Stat(path); err != nil || !info.IsDir() {
				continue
			}
			within, err := List(path, depth-1)
			if err != nil {
				return nil, err
			}
			deeper = append(deeper, within...)
		}
	}
	return append(paths, deeper...), err
}

// Add takes in what List finds. An id keeps its first path.
func (a Album) Add(folder string, depth int) error {
	paths, err := List(folder, depth)
	for _, path := range paths {
		if id := ID(path); a[id] == "" {
			a[id] = path
		}
	}
	return err
}
