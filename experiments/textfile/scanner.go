// Package textfile reads text files as people save them.
//
// A file is UTF-8, or UTF-16 with a byte-order mark, and is gzipped if its name ends in .gz. Only a line feed ends a
// line, so a stray carriage return or U+2028 never shifts one file against another.
package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the longest line that is read, in bytes of UTF-8 with its line ending.
const MaxLine = 1 << 20

// Scanner reads one line at a time, in constant memory.
type Scanner struct {
	name  string
	lines *bufio.Scanner
	file  io.Closer
	text  string
	line  int
	ended bool // whether a line feed followed the current line
	err   error

	quotingKnown, quoted bool // of a tab-separated file's cells
}

// NewScanner reads lines from r, which errors call name.
func NewScanner(r io.Reader, name string) *Scanner {
	s := &Scanner{name: name, lines: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	s.lines.Buffer(make([]byte, 64<<10), MaxLine)
	s.lines.Split(s.split)
	return s
}

// Open reads lines from a file. The caller closes the Scanner.
func Open(path string) (*Scanner, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var r io.Reader = bufio.NewReaderSize(file, 64<<10)
	if PlainName(path) != path {
		if r, err = gzip.NewReader(r); err != nil {
			file.Close()
			return nil, fmt.Errorf("%s is named .gz but is not a gzip file: %w", path, err)
		}
	}
	s := NewScanner(r, path)
	s.file = file
	return s, nil
}

// PlainName is path without its .gz ending, if it has one.
func PlainName(path string) string {
	if ending := filepath.Ext(path); strings.EqualFold(ending, ".gz") {
		return strings.TrimSuffix(path, ending)
	}
	return path
}

func (s *Scanner) split(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		s.ended = true
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		s.ended = false
		return len(data), data, nil
	}
	return 0, nil, nil
}

// packed is how zip (and so .xlsx), gzip, bzip2, xz, zstd and .xls files start.
var packed = []string{"PK\x03\x04", "\x1f\x8b", "BZh91AY&SY", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "\xd0\xcf\x11\xe0"}

var errOnlyReturns = errors.New("lines end in carriage returns alone; save the file with LF or CRLF line endings")

// Scan moves to the next line. It returns false at the end of the text and at an error.
func (s *Scanner) Scan() bool {
	if s.err != nil {
		return false
	}
	more := s.lines.Scan()
	if err := s.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return s.fail(fmt.Errorf("the line is longer than the limit of %d MiB; put one sentence on each line, and end each with LF or CRLF", MaxLine>>20))
	} else if err != nil && (!more || !s.ended) {
		return s.fail(err)
	}
	if !more {
		if s.line == 1 && strings.Count(s.text, "\r") > 1 { // some program has added a line feed at the end
			s.line = 0
			return s.fail(errOnlyReturns)
		}
		return false
	}
	// Files that were joined with cat leave their byte-order marks at the start of lines.
	line := bytes.TrimRight(bytes.TrimLeft(s.lines.Bytes(), "\ufeff"), "\r")
	switch {
	case s.line == 0 && slices.ContainsFunc(packed, func(start string) bool { return bytes.HasPrefix(line, []byte(start)) }):
		return s.fail(errors.New("this is a workbook or an archive; export it as CSV UTF-8, or unpack it (a gzip file may instead be named .gz)"))
	case !utf8.Valid(line):
		return s.fail(errors.New("the text is not UTF-8; save the file as UTF-8"))
	case s.line == 0 && bytes.IndexByte(line, 0) >= 0:
		return s.fail(errors.New("NUL bytes: this is not text, or is UTF-16 without a byte-order mark; save the file as UTF-8"))
	case s.line == 0 && !s.ended && bytes.IndexByte(line, '\r') >= 0:
		return s.fail(errOnlyReturns)
	}
	s.text = string(line)
	s.line++
	return true
}

func (s *Scanner) fail(err error) bool {
	s.err = fmt.Errorf("%s, line %d: %w", s.name, s.line+1, err)
	return false
}

// Text is the current line, without its line ending.
func (s *Scanner) Text() string { return s.text }

// Line is the number of the current line, from 1; after the last, it is the count of lines.
func (s *Scanner) Line() int { return s.line }

// Err is what stopped Scan early, naming the file and the line, or nil.
func (s *Scanner) Err() error { return s.err }

// Close closes the file that Open opened.
func (s *Scanner) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
