package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// batchBytes bounds one read of the log, and so the length of an event.
const batchBytes = 4 << 20

// Reader follows a run's events. It holds no file open, and is for one goroutine at a time.
type Reader struct {
	path   string
	offset int64
	head   []byte // how the log began, to notice another in its place
}

// Events returns a reader at the start of the run's log.
func (r Run) Events() *Reader { return &Reader{path: r.path(eventsFile)} }

// History reads the whole log.
func (r Run) History() (History, error) {
	var history History
	for reader := r.Events(); ; {
		batch, err := reader.Next()
		// Room for the whole log at once: growing by parts would copy a long one five times over.
		if cap(history.Steps)-len(history.Steps) < len(batch.Steps) {
			history.Steps = slices.Grow(history.Steps, len(batch.Steps)*batch.batchesLeft)
		}
		history.Add(batch)
		if err != nil || !batch.More {
			return history, err
		}
	}
}

// Next reads a bounded slice of what is new. A last line without its newline waits for the next call, and a line
// that a crash tore is passed over. A log that does not exist yet is empty.
func (r *Reader) Next() (Batch, error) {
	var batch Batch
	file, err := os.Open(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		return batch, nil
	} else if err != nil {
		return batch, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return batch, err
	}
	head := make([]byte, len(r.head))
	if _, err := file.ReadAt(head, 0); err != nil || info.Size() < r.offset || !bytes.Equal(head, r.head) {
		r.offset, r.head, batch.restarted = 0, nil, true
	}
	unread := info.Size() - r.offset
	text := make([]byte, min(unread, batchBytes))
	n, err := file.ReadAt(text, r.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return batch, err
	}
	text = text[:bytes.LastIndexByte(text[:n], '\n')+1]
	if len(text) == 0 && n == batchBytes {
		return batch, fmt.Errorf("%s: the line at byte %d is over %d MB, too long for an event", r.path, r.offset, batchBytes>>20)
	}
	if r.offset == 0 {
		r.head = bytes.Clone(text[:min(len(text), 256)])
	}
	r.offset += int64(len(text))
	batch.More, batch.batchesLeft = unread > batchBytes, int(unread/batchBytes)+1
	batch.Steps = make([]Point, 0, bytes.Count(text, []byte{'\n'}))
	for line := range bytes.Lines(text) {
		if point, ok := parseStep(line); ok {
			batch.Steps = append(batch.Steps, point)
			continue
		}
		var event Event
		if json.Unmarshal(line, &event) == nil && event.Kind != "" {
			batch.add(event)
		}
	}
	return batch, nil
}

// parseStep reads a step event as Job.Log writes it, several times faster than encoding/json. Nearly all of a long
// log is such lines.
func parseStep(line []byte) (point Point, ok bool) {
	line, starts := bytes.CutPrefix(line, []byte(`{"event":"step","step":`))
	line, ends := bytes.CutSuffix(line, []byte("}\n"))
	if !starts || !ends {
		return point, false
	}
	number, line, more := bytes.Cut(line, []byte{','})
	step, err := strconv.Atoi(string(number))
	point.Step = step
	for _, field := range [...]struct {
		key   string
		value *float64
	}{
		{`"epoch":`, &point.Epoch}, {`"elapsed":`, &point.Elapsed}, {`"train_perplexity":`, &point.TrainPerplexity},
		{`"learning_rate":`, &point.LearningRate}, {`"tokens_per_s":`, &point.TokensPerS}, {`"memory_mb":`, &point.MemoryMB},
	} {
		if n := len(field.key); err == nil && len(line) > n && string(line[:n]) == field.key && '0' <= line[n] && line[n] <= '9' {
			number, line, more = bytes.Cut(line[n:], []byte{','})
			*field.value, err = strconv.ParseFloat(string(number), 64)
		}
	}
	return point, err == nil && !more
}

// logTailBytes is how much of the engine's log a viewer is given.
const logTailBytes = 256 << 10

// LogTail returns the last lines of the engine's log, which may not exist yet.
func (r Run) LogTail() ([]string, error) {
	file, err := os.Open(r.LogPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start := max(0, info.Size()-logTailBytes)
	text, err := io.ReadAll(io.NewSectionReader(file, start, logTailBytes))
	if start > 0 {
		_, text, _ = bytes.Cut(text, []byte{'\n'})
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }), err
}
