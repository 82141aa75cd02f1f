package client

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"anuvad/experiments/messages"
	"anuvad/experiments/textfile"
)

// lull is the silence after which a pipe or a keyboard is answered for the lines that it has sent.
const lull = 2 * time.Millisecond

// Stream translates in, which errors call name, and hands emit the lines with their translations, in order and a
// chunk at a time. A file goes in full chunks; lines that come slowly are answered as they come.
func (c *Client) Stream(ctx context.Context, m Model, in io.Reader, name string, emit func([]string, []messages.Translation) error) error {
	if err := m.check(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := make(chan string, chunkLines/4)
	var readErr error
	go func() {
		defer close(lines)
		readErr = readLines(ctx, in, name, lines)
	}()

	// A blank line loads the model while the first real one is being typed.
	if _, err := c.translateChunk(ctx, m, []string{""}, nil, func(int) string { return name }); err != nil {
		return err
	}
	for done, patient := 0, isFile(in); ; {
		chunk := nextChunk(lines, patient)
		if len(chunk) == 0 {
			return readErr
		}
		sentences, tags := m.Tags.divide(chunk)
		translations, err := c.translateChunk(ctx, m, sentences, tags, func(i int) string { return fmt.Sprintf("%s, line %d", name, done+i+1) })
		if err != nil {
			return err
		}
		if err := emit(chunk, translations); err != nil {
			return err
		}
		done += len(chunk)
	}
}

func readLines(ctx context.Context, in io.Reader, name string, lines chan<- string) error {
	// The decoder waits for three bytes to rule out a byte-order mark, which would leave a blank first line
	// unanswered. Giving it the mark ends the wait.
	buffered := bufio.NewReader(in)
	if first, _ := buffered.Peek(1); len(first) == 1 && first[0] < utf8.RuneSelf {
		in = io.MultiReader(strings.NewReader("\uFEFF"), buffered)
	} else {
		in = buffered
	}
	scanner := textfile.NewScanner(in, name)
	for scanner.Scan() {
		select {
		case lines <- scanner.Text():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return scanner.Err()
}

// nextChunk waits for one line, and adds those that follow it. It is empty at the end of the input.
func nextChunk(lines <-chan string, patient bool) []string {
	var chunk []string
	var silence <-chan time.Time
	for size := 0; len(chunk) < chunkLines && size < chunkBytes; {
		select {
		case line, ok := <-lines:
			if !ok {
				return chunk
			}
			chunk, size = append(chunk, line), size+len(line)
			if !patient {
				silence = time.After(lull)
			}
		case <-silence:
			if len(lines) == 0 {
				return chunk
			}
		}
	}
	return chunk
}

// isFile reports whether all of in is there already. A file's chunks then never depend on timing.
func isFile(in io.Reader) bool {
	file, ok := in.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
