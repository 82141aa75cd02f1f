package analysis

import "strings"

// Text is a line, whole and in pieces that join up to it.
type Text struct {
	Text   string  `json:"text"`
	Pieces []Piece `json:"pieces"`
}

// Piece is a stretch of a line that is all of one Kind.
type Piece struct {
	Text  string `json:"text"`
	Kind  Kind   `json:"kind,omitempty"`
	Found bool   `json:"found,omitempty"` // by the search
}

// Kind says how a word differs among the texts of a sentence. It is empty for one that does not.
type Kind string

// The kinds of differing word.
const (
	Missing Kind = "missing" // in the reference and in no output
	Extra   Kind = "extra"   // in an output and not in the reference
	Unique  Kind = "unique"  // right in some outputs and not in others; without a reference, not in all outputs
)

// locate finds a tokeniser's words in the line that they came from, and joins neighbours that look alike.
func locate(line string, words []Piece) Text {
	text := Text{Text: line, Pieces: []Piece{}}
	var open Piece // its text is line[start:end]
	start, end := 0, 0
	turn := func(at int, next Piece) {
		if next == open {
			return
		}
		if at > start {
			text.Pieces = append(text.Pieces, Piece{line[start:at], open.Kind, open.Found})
		}
		open, start = next, at
	}
	for _, w := range words {
		gap, length := findWord(line[end:], w.Text)
		if length == 0 {
			continue
		}
		if w.Text = ""; w != open {
			turn(end, Piece{})
		}
		turn(end+gap, w)
		end += gap + length
	}
	turn(end, Piece{})
	turn(len(line), Piece{Found: true}) // anything but plain, to close the last piece
	return text
}

// escapes are the forms in which a line may hold a word that the 13a tokeniser gives.
var escapes = map[string]string{`"`: "&quot;", "&": "&amp;", "<": "&lt;", ">": "&gt;"}

// findWord returns where word is next in rest, and its length there, which is 0 if it is not.
func findWord(rest, word string) (at, length int) {
	if escape, ok := escapes[word]; ok {
		if trimmed := strings.TrimLeft(rest, " \t"); strings.HasPrefix(trimmed, escape) {
			return len(rest) - len(trimmed), len(escape)
		}
	}
	if at = strings.Index(rest, word); at < 0 {
		return 0, 0
	}
	return at, len(word)
}
