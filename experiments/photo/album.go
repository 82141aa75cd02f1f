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

// Add takes in a folder's photos, and those of the folders within it down to the given depth. An id keeps its first path.
func (a Album) Add(folder string, depth int) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var others []string
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if id := ID(path); id != "" && a[id] == "" {
			a[id] = path
		} else if id == "" && depth > 0 && !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			others = append(others, path)
		}
	}
	for _, path := range others {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if err := a.Add(path, depth-1); err != nil {
				return err
			}
		}
	}
	return nil
}
