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
