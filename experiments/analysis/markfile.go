package analysis

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/gofrs/flock"
)

// A markEntry is one line of a marks file, which only grows: viewers never rewrite each other's work.
type markEntry struct {
	Add    *Mark  `json:"add,omitempty"`
	Remove string `json:"remove,omitempty"`
}

// appendMarkEntry returns once the entry is on disk.
func appendMarkEntry(path string, entry markEntry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return fmt.Errorf("the mark was not saved: %w; marks are kept beside the output, so copy it to a folder that you can write to", err)
	}
	defer file.Close()

	// Appending is not atomic on NFS, where an exclusive lock also needs a descriptor open for writing.
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("the mark was not saved: lock %s: %w", path, err)
	}
	defer lock.Close()

	if endsMidLine(file) {
		line = append([]byte{'\n'}, line...)
	}
	if _, err = file.Write(append(line, '\n')); err == nil {
		err = file.Sync()
	}
	if err != nil {
		return fmt.Errorf("the mark was not saved: %w", err)
	}
	return nil
}

// endsMidLine reports whether an earlier writer died before finishing its line.
func endsMidLine(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err != nil || last[0] != '\n'
}

// readMarkFile returns the marks that stand, oldest first.
func readMarkFile(path string) ([]Mark, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var marks []Mark
	removed := map[string]bool{}
	for line := range bytes.Lines(content) {
		var entry markEntry
		if json.Unmarshal(line, &entry) != nil {
			continue // torn, so its writer never reported it saved
		}
		if entry.Add != nil {
			marks = append(marks, *entry.Add)
		} else {
			removed[entry.Remove] = true
		}
	}
	return slices.DeleteFunc(marks, func(m Mark) bool { return removed[m.ID] }), nil
}
