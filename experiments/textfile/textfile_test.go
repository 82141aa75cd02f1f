package textfile

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	w.Close()
	return packed.String()
}

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []string{"एक लाल गेंद", "", "stray\rreturn\u2028and separator", " പന്ത് "}
	plain := strings.Join(want, "\n") + "\n"
	crlf := strings.ReplaceAll(plain, "\n", "\r\n")
	for name, content := range map[string]string{
		"plain":            plain,
		"crlf":             crlf,
		"crlf twice over":  strings.ReplaceAll(crlf, "\n", "\r\n"),
		"no final newline": strings.TrimSuffix(plain, "\n"),
		"bom":              "\ufeff" + plain,
		"utf-16le":         utf16(crlf, unicode.LittleEndian),
		"utf-16be":         utf16(plain, unicode.BigEndian),
		"पाठ.gz":           gzipped(plain),
		"UTF-16.GZ":        gzipped(utf16(crlf, unicode.LittleEndian)),
	} {
		path := save(t, name, content)
		if got, err := Read(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if got, err := ReadText(path); err != nil || got != plain {
			t.Errorf("%s as one text: got %q, %v", name, got, err)
		}
	}
}

func TestRefusalsNameTheLineAndCause(t *testing.T) {
	packed := gzipped(strings.Repeat("a line of text\n", 1000))
	for _, c := range []struct{ name, content, want string }{
		{"latin1", "fine\ncaf\xe9\n", "latin1, line 2: the text is not UTF-8"},
		{"latin1", "\ufefffine\ncaf\xe9\n", "latin1, line 2: the text is not UTF-8"},
		{"long", "a\nb\n" + strings.Repeat("x", MaxLine) + "\n", "line 3: the line is longer than the limit of 1 MiB"},
		{"no bom", utf16("one\ntwo\n", unicode.LittleEndian)[2:], "UTF-16 without a byte-order mark"},
		{"old mac", "one\rtwo\r", "carriage returns alone"},
		{"plain.gz", "this is not packed\n", "not a gzip file"},
		{"cut.gz", packed[:len(packed)-12], "unexpected EOF"},
	} {
		if _, err := Read(save(t, c.name, c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestLineAtTheLimitIsRead(t *testing.T) {
	lines, err := Read(save(t, "long", strings.Repeat("x", MaxLine-1)+"\n"))
	if err != nil || len(lines) != 1 || len(lines[0]) != MaxLine-1 {
		t.Fatalf("got %d lines, %v", len(lines), err)
	}
}

func TestUnequalFilesAreRefusedWithBothCounts(t *testing.T) {
	two, five := save(t, "two", "a\nb"), save(t, "five", "a\nb\n\n\n\n")
	for _, paths := range [][]string{{two, five}, {five, two}, {two, two, five}} {
		_, err := ReadAligned(paths...)
		if err == nil || !strings.Contains(err.Error(), "two has 2") || !strings.Contains(err.Error(), "five has 5") {
			t.Errorf("got %v", err)
		}
	}
	files, err := ReadAligned(two, save(t, "other", "c\r\nd\r\n"))
	if err != nil || !slices.Equal(slices.Concat(files...), []string{"a", "b", "c", "d"}) {
		t.Errorf("got %q, %v", files, err)
	}
}

func TestAnyLinesSurviveAStreamThatTrickles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.StringMatching(`([a-z कম\r\t\x{2028}\x{85}]*[a-zക])?`)).Draw(t, "lines")
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		s := NewScanner(iotest.OneByteReader(strings.NewReader(strings.Join(append(want, ""), ending))), "input")
		var got []string
		for s.Scan() {
			got = append(got, s.Text())
		}
		if s.Err() != nil || !slices.Equal(got, want) || s.Line() != len(want) {
			t.Fatalf("got %q, %v", got, s.Err())
		}
	})
}

func FuzzScanner(f *testing.F) {
	f.Add([]byte("\xef\xbb\xbfa\r\nb"))
	f.Add([]byte("\xff\xfea\x00\n\x00\x00\xd8"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for s := NewScanner(bytes.NewReader(data), "input"); s.Scan(); {
			if line := s.Text(); !utf8.ValidString(line) || strings.Contains(line, "\n") || strings.HasSuffix(line, "\r") {
				t.Fatalf("line %d is %q", s.Line(), line)
			}
		}
	})
}
