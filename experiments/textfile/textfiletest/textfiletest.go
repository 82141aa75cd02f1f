// Package textfiletest saves text as people do, for the tests of every reader.
package textfiletest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// Save writes a file in a new folder, whose name has a space and Indic letters, and returns its path.
func Save(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "मेरा data", name)
	if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// Pipe returns a path that gives a short text once, as a shell's <(...) does.
func Pipe(t testing.TB, text string) string {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	_, err = w.WriteString(text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint("/dev/fd/", r.Fd())
}

// Gzip packs text.
func Gzip(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a Buffer cannot fail
	w.Close()
	return packed.String()
}

// UTF16 encodes text, after a byte-order mark.
func UTF16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// Encodings gives, by name, the bytes that must be read as text is. Each line of text ends in a line feed.
func Encodings(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return map[string]string{
		"plain":            text,
		"CRLF":             crlf,
		"CRLF twice over":  strings.ReplaceAll(crlf, "\n", "\r\n"),
		"mixed endings":    strings.Replace(text, "\n", "\r\n", 1),
		"no final newline": strings.TrimSuffix(text, "\n"),
		"BOM":              "\ufeff" + crlf,
		"UTF-16LE":         UTF16(crlf, unicode.LittleEndian),
		"UTF-16BE":         UTF16(text, unicode.BigEndian),
	}
}

// EachSaving runs check as a subtest on text in each of the Encodings, gzipped, and under a name in capitals.
func EachSaving(t *testing.T, name, text string, check func(t *testing.T, path string)) {
	run := func(kind, name, content string) {
		t.Run(kind, func(t *testing.T) { check(t, Save(t, name, content)) })
	}
	for kind, content := range Encodings(text) {
		run(kind, name, content)
	}
	run("gzip", name+".gz", Gzip(text))
	run("capitals", strings.ToUpper(name)+".GZ", Gzip(UTF16(text, unicode.LittleEndian)))
}
