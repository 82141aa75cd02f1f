package analysis

import (
	"fmt"
	"strings"
)

// Sentence is one line of every text, with its words compared.
type Sentence struct {
	Line       int      `json:"line"` // from 1
	Source     Text     `json:"source,omitzero"`
	ObjectTags []string `json:"tags,omitzero"`        // of its photo; nil if no system reads any
	References []Text   `json:"references,omitempty"` // words are compared with the first
	Outputs    []Output `json:"outputs"`
	Gain       *float64 `json:"gain,omitempty"` // in chrF, of the query's system over its baseline
	Seen       bool     `json:"seen_in_training"`
}

// Output is one system's translation of a Sentence.
type Output struct {
	System string   `json:"system"`
	Text   Text     `json:"output"`
	ChrF   *float64 `json:"chrf,omitempty"`
	Faults []string `json:"faults,omitempty"`
}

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

var faultNames = []struct {
	fault
	name string
}{{loops, "repetition"}, {wrongScript, "wrong script"}, {respelt, "other spelling"}}

// Sentence compares the texts of sentence i, counted from 0 in the corpus.
func (s *Selection) Sentence(i int) Sentence {
	sentence := Sentence{Line: i + 1, Seen: s.training != nil && s.training.seen(i)}
	if s.source != nil {
		sentence.Source = s.text(s.source, i, nil)
	}
	sentence.ObjectTags = s.ObjectTags(i)
	referenceKinds, outputKinds := s.differences(i)
	for r, reference := range s.references {
		if r == 0 {
			sentence.References = append(sentence.References, s.text(reference, i, referenceKinds))
		} else {
			sentence.References = append(sentence.References, Text{reference.line(i), []Piece{{Text: reference.line(i)}}})
		}
	}
	for k, system := range s.Systems {
		output := Output{System: system.Name, Text: s.text(system.output, i, outputKinds[k])}
		if s.Scored() {
			output.ChrF = new(system.chrF[i])
		}
		for _, named := range faultNames {
			if system.faults[i]&named.fault != 0 {
				output.Faults = append(output.Faults, named.name)
			}
		}
		sentence.Outputs = append(sentence.Outputs, output)
	}
	if s.Scored() && s.Baseline != s.System {
		sentence.Gain = new(s.gain(i))
	}
	return sentence
}

// Remarks words what is known of the sentence besides its text, as in "seen in training" and "repetition in B".
func (s Sentence) Remarks() (remarks []string) {
	if s.Seen {
		remarks = append(remarks, "seen in training")
	}
	for k, output := range s.Outputs {
		if len(output.Faults) > 0 {
			remarks = append(remarks, strings.Join(output.Faults, ", ")+" in "+Letter(k))
		}
	}
	return remarks
}

// Worst is the place of the output that scores lowest.
func (s Sentence) Worst() (worst int) {
	for k, output := range s.Outputs {
		if output.ChrF != nil && *output.ChrF < *s.Outputs[worst].ChrF {
			worst = k
		}
	}
	return worst
}

// Lines writes the sentence's texts as plain lines, each after its label. write gives a text its final form.
func (s Sentence) Lines(write func(Text) string) (lines []string) {
	add := func(label string, text Text) { lines = append(lines, fmt.Sprintf("%-7s %s", label, write(text))) }
	if s.Source.Pieces != nil {
		add("source", s.Source)
	}
	if s.ObjectTags != nil {
		text := FormatTags(s.ObjectTags)
		add("tags", Text{text, []Piece{{Text: text}}})
	}
	for _, reference := range s.References {
		add("ref", reference)
	}
	for k, output := range s.Outputs {
		label := Letter(k)
		if output.ChrF != nil {
			label += " " + FormatPercent(*output.ChrF)
		}
		add(label, output.Text)
	}
	return lines
}

// differences gives a kind to each word of the reference and of every output. Order does not count, as in BLEU's unigrams.
func (c *Comparison) differences(i int) (reference []Kind, outputs [][]Kind) {
	var match matcher
	// kinds sorts words by how many outputs have them: none, some or all.
	kinds := func(words []word, inNone Kind) []Kind {
		holders := make([]int, len(words))
		for _, system := range c.Systems {
			match.each(system.output.words(i), words, 1, func(at int) { holders[at]++ })
		}
		kinds := make([]Kind, len(words))
		for at, n := range holders {
			if n == 0 {
				kinds[at] = inNone
			} else if n < len(c.Systems) {
				kinds[at] = Unique
			}
		}
		return kinds
	}
	for _, system := range c.Systems {
		words := system.output.words(i)
		output := kinds(words, "")
		if c.Scored() {
			right := make([]bool, len(words))
			match.each(c.target().words(i), words, 1, func(at int) { right[at] = true })
			for at := range output {
				if !right[at] {
					output[at] = Extra
				}
			}
		}
		outputs = append(outputs, output)
	}
	return kinds(c.target().words(i), Missing), outputs
}

// text cuts line i of a column into pieces. kinds is nil for a text whose words are not compared.
func (s *Selection) text(in *column, i int, kinds []Kind) Text {
	words := in.words(i)
	pieces := make([]Piece, len(words))
	for at, w := range words {
		if pieces[at].Text = s.lexicon.text(w); kinds != nil {
			pieces[at].Kind = kinds[at]
		}
	}
	for _, wanted := range s.sought {
		for at := wanted.find(words, 0); at >= 0; at = wanted.find(words, at+1) {
			for k := range wanted {
				pieces[at+k].Found = true
			}
		}
	}
	return locate(in.line(i), pieces)
}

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
