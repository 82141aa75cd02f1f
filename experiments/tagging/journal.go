package tagging

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
)

// journal is a file that grows by whole lines, as it was found: a kill may have torn its last one.
type journal struct {
	path  string
	lines []string
	torn  string
	whole int64 // bytes before the torn line
}

// readJournal takes a file that does not exist for an empty one.
func readJournal(path string) (journal, error) {
	j := journal{path: path}
	if info, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return j, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return j, fmt.Errorf("%s is not a plain file: give --out a name like tags.tsv", path)
	}
	content, err := os.ReadFile(path)
	j.whole = int64(bytes.LastIndexByte(content, '\n') + 1)
	j.lines = strings.Split(string(content), "\n")
	j.lines, j.torn = j.lines[:len(j.lines)-1], j.lines[len(j.lines)-1]
	return j, err
}

func (j journal) empty() bool { return len(j.lines) == 0 && j.torn == "" }

func (j journal) dropTornLine() error {
	if j.torn == "" {
		return nil
	}
	return os.Truncate(j.path, j.whole)
}

// appendTo returns once the text is on disk.
func appendTo(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Sync(), file.Close())
}
