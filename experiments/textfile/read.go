package textfile

import "fmt"

// Read returns every line of a file, blank ones too.
func Read(path string) ([]string, error) {
	files, err := ReadAligned(path)
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// ReadAligned returns the lines of each of several files that must be equally long.
func ReadAligned(paths ...string) ([][]string, error) {
	files := make([][]string, len(paths))
	err := EachAligned(paths, func(_ int, texts []string) error {
		for i, text := range texts {
			files[i] = append(files[i], text)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return files, nil
}

// EachAligned calls visit with each line number and that line of every file; texts is reused between calls.
// Files of unequal length end in an error that gives both counts. An error from visit is returned as it is.
func EachAligned(paths []string, visit func(line int, texts []string) error) error {
	scanners := make([]*sentences, len(paths))
	for i, path := range paths {
		s, err := Open(path)
		if err != nil {
			return err
		}
		defer s.Close()
		scanners[i] = &sentences{Scanner: s, isCSV: IsCSV(path), isTable: IsTable(path)}
	}
	texts := make([]string, len(paths))
	for line := 1; len(paths) > 0; line++ {
		for i, s := range scanners {
			if !s.next() {
				return compareLengths(scanners)
			}
			texts[i] = s.Text()
		}
		if err := visit(line, texts); err != nil {
			return err
		}
	}
	return nil
}

// compareLengths reads every file to its end, once one of them has ended.
func compareLengths(scanners []*sentences) error {
	for _, s := range scanners {
		for s.next() {
			continue
		}
		if s.Err() != nil {
			return s.Err()
		}
		if first := scanners[0]; s.count != first.count {
			return fmt.Errorf("%s has %d lines but %s has %d; they must match line for line, and blank lines count, as does a title",
				first.name, first.count, s.name, s.count)
		}
	}
	return nil
}
