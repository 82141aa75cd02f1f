package tagging

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// File is a tag file that is being written: for each photo its image id, a tab, and its classes between commas.
//
// That format cannot say what made it, so a record lies beside it, with the Settings and then each photo's objects.
// A photo enters the record first. A line that the record does not account for is therefore someone else's.
type File struct {
	path string
	lock *flock.Flock
	done map[string]bool // by image id
}

func (f *File) recordPath() string { return f.path + ".jsonl" }

// Open starts a tag file, or resumes one that was made with the same settings. It changes no file that it refuses.
func Open(path string, settings Settings) (*File, error) {
	f := &File{path: path, done: map[string]bool{}}
	if strings.HasSuffix(path, ".gz") {
		return nil, fmt.Errorf("%s would not be gzipped: leave out .gz, and compress the file once it is complete", path)
	}
	if _, _, err := f.read(); err != nil { // before the lock, which creates a record
		return nil, err
	}
	f.lock = flock.New(f.recordPath(), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if held, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("%s cannot be written: %w", path, err)
	} else if !held {
		return nil, fmt.Errorf("%s is being written by another anuvad tag: wait for it, or name another --out", path)
	}
	if err := f.resume(settings); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close lets another process resume the file.
func (f *File) Close() error { return f.lock.Close() }

func (f *File) read() (tags, record journal, err error) {
	if tags, err = readJournal(f.path); err != nil {
		return tags, record, err
	}
	if record, err = readJournal(f.recordPath()); err == nil && record.empty() && !tags.empty() {
		err = fmt.Errorf("%s exists, and there is no %s to say that anuvad tag wrote it: name another --out, or delete it", f.path, record.path)
	}
	return tags, record, err
}

func (f *File) resume(settings Settings) error {
	tags, record, err := f.read()
	if err != nil {
		return err
	}
	var earlier Settings
	if !record.empty() && (len(record.lines) == 0 || json.Unmarshal([]byte(record.lines[0]), &earlier) != nil || earlier.Format != recordFormat) {
		return fmt.Errorf("%s is not the record of a tag file, and lies where one would go: name another --out, or move it", record.path)
	}
	if tags.empty() {
		header, err := json.Marshal(settings)
		if err != nil {
			return err
		}
		return os.WriteFile(record.path, append(header, '\n'), 0o666) // in place, as the lock is on it
	}
	if flag := earlier.difference(settings); flag != "" {
		return fmt.Errorf("%s was made with %s, and tags of two kinds must not mix: use that again, name another --out, or delete the file", f.path, flag)
	}
	if err := f.account(tags, record); err != nil {
		return err
	}
	return errors.Join(record.dropTornLine(), tags.dropTornLine())
}

// account marks as done the photos of a tag file, all of whose lines must follow from the record.
func (f *File) account(tags, record journal) error {
	written, tornIsOurs := map[string]string{}, len(tags.lines) > 0
	for i, text := range record.lines[1:] {
		var t Tagged
		if err := json.Unmarshal([]byte(text), &t); err != nil {
			return fmt.Errorf("%s, line %d is damaged (%w): delete that line", record.path, i+2, err)
		}
		written[t.line()] = t.ID
		tornIsOurs = tornIsOurs || strings.HasPrefix(t.line(), tags.torn)
	}
	for i, line := range tags.lines {
		tags.lines[i] = strings.Trim(line, "\ufeff\r") // as an editor may leave it, after deleting a line
	}
	foreign := slices.IndexFunc(tags.lines, func(line string) bool { return line != "" && written[line] == "" })
	if foreign >= 0 || !tornIsOurs {
		return fmt.Errorf("%s, line %d was not written by anuvad tag: name another --out, or delete the line to have its photo tagged again", f.path, max(foreign, 0)+1)
	}
	for _, line := range tags.lines {
		if line != "" {
			f.done[written[line]] = true
		}
	}
	return nil
}

func (t Tagged) line() string { return t.ID + "\t" + strings.Join(t.Tags, ",") }

// Has reports whether the file has a line for an image id.
func (f *File) Has(id string) bool { return f.done[id] }

// Lacking returns the photos that the file has no line for. It refuses photos that a line could not tell apart.
func (f *File) Lacking(photos []Photo) ([]Photo, error) {
	paths := map[string]string{}
	for _, p := range photos {
		if other, twice := paths[p.ID]; twice {
			return nil, fmt.Errorf("%s and %s have the same image id, by which a tag file knows a photo: rename one, or leave it out", other, p.Path)
		}
		if paths[p.ID] = p.Path; strings.ContainsAny(p.ID, "\t\r\n") {
			return nil, fmt.Errorf("%q has a tab or a line break in its name, which a tag file cannot hold: rename it", p.Path)
		}
	}
	return slices.DeleteFunc(slices.Clone(photos), func(p Photo) bool { return f.Has(p.ID) }), nil
}

// Add writes photos to disk.
func (f *File) Add(tagged []Tagged) error {
	if len(tagged) == 0 {
		return nil
	}
	var lines, records bytes.Buffer
	for _, t := range tagged {
		if i := slices.IndexFunc(t.Tags, func(class string) bool { return strings.ContainsAny(class, ",\t\r\n") }); i >= 0 {
			return fmt.Errorf("the detector's class %q has a comma, a tab or a line break, which a tag file cannot hold: rename it in config.json", t.Tags[i])
		}
		if err := json.NewEncoder(&records).Encode(t); err != nil {
			return err
		}
		lines.WriteString(t.line() + "\n")
	}
	if err := appendTo(f.recordPath(), records.Bytes()); err != nil {
		return err
	}
	if err := appendTo(f.path, lines.Bytes()); err != nil {
		return err
	}
	for _, t := range tagged {
		f.done[t.ID] = true
	}
	return nil
}
