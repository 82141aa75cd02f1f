package textfile

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"anuvad/experiments/textfile/textfiletest"
)

var save, gzipped, utf16 = textfiletest.Save, textfiletest.Gzip, textfiletest.UTF16

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []string{"एक लाल गेंद", "", "stray\rreturn\u2028and separator", `a "stop" sign, red`, " പന്ത് "}
	for name, text := range map[string]string{
		"output.txt": strings.Join(want, "\n") + "\n",
		"output.csv": "एक लाल गेंद\n\n" + want[2] + "\n\"a \"\"stop\"\"\nsign, red\"\n പന്ത് \n",
		"joined.txt": strings.Join(want, "\n\ufeff") + "\n",
		"header.tsv": "Hindi Text\n" + strings.Join(want, "\n") + "\n",
		"quoted.tsv": "ref2\t\nएक लाल गेंद\t\n\t\n" + want[2] + "\n\"a \"\"stop\"\"\nsign, red\"\n പന്ത് \n",
		"header.csv": "Output,\nएक लाल गेंद,\n\"\"\n\"" + want[2] + "\"\n\"a \"\"stop\"\" sign, red\"\n പന്ത് \n",
	} {
		textfiletest.EachSaving(t, name, text, func(t *testing.T, path string) {
			if got, err := Read(path); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		})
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
		{"ended mac", "one\rtwo\rthree\n", "line 1: lines end in carriage returns alone"},
		{"two.tsv", "1\tone\n", "two.tsv, line 1 is not one cell"},
		{"semicolons.csv", "0;one\n\n1;two\n", "semicolons.csv, line 3 is not one cell"},
		{"plain.gz", "this is not packed\n", "not a gzip file"},
		{"packed", packed, "line 1: this is a workbook or an archive"},
		{"book.xlsx", "PK\x03\x04\x14\x00", "export it as CSV UTF-8"},
		{"two.csv", "one\n2,two\n", "two.csv, line 2 is not one cell"},
		{"open.csv", "one\n\"two\nthree\n", "open.csv, line 2 is not one cell"},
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

func TestATitleIsNamedAsACauseOfUnequalFiles(t *testing.T) {
	for _, name := range []string{"output.txt", "output.csv", "output.tsv"} {
		_, err := ReadAligned(save(t, "reference", "a\nb\n"), save(t, name, "My system\na\nb\n"))
		if err == nil || !strings.Contains(err.Error(), "as does a title") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnyLinesSurviveAStreamThatTrickles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.StringMatching(`([a-z कম\r\t\x{2028}\x{85}]*[a-zക])?`)).Draw(t, "lines")
		want = append(want, "and", "more") // a lone line with several carriage returns is refused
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

// Any sentences that a spreadsheet exports as one column are read back.
func FuzzColumnOfSentences(f *testing.F) {
	f.Add("a \"stop\" sign, red\n\n\"\n,")
	f.Fuzz(func(t *testing.T, text string) {
		want, err := Read(save(t, "lines.txt", "first\n"+text))
		if _, csvErr := Read(save(t, "any.csv", text)); csvErr != nil && !strings.Contains(csvErr.Error(), "any.csv, line") {
			t.Fatalf("%q does not name the place", csvErr)
		} else if err != nil {
			return
		}
		var exported strings.Builder
		w := csv.NewWriter(&exported)
		for _, line := range want {
			_ = w.Write([]string{line})
		}
		w.Flush()
		if got, err := Read(save(t, "column.csv", exported.String())); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}
