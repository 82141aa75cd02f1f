// Package subword learns and applies SentencePiece vocabularies. Those that it learns give back exactly the text that they were given.
package subword

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Every vocabulary starts with these, followed by the 256 bytes.
const (
	Unknown int32 = iota // never used: unseen characters are spelt in bytes
	Start
	End
	firstByte
	firstLearnt = firstByte + 256
)

// spaceMark is how SentencePiece writes a space.
const spaceMark = "▁"

var tooSmall = regexp.MustCompile(`smaller than required_chars\. \d+ vs (\d+)`)

// Learn returns a model file of the given kind (unigram, bpe or word), with as many pieces up to size as the
// sentences allow.
func Learn(sentences []string, kind string, size int) ([]byte, error) {
	if !slices.ContainsFunc(sentences, func(s string) bool { return strings.TrimSpace(s) != "" }) {
		return nil, errors.New("there is no text to learn a vocabulary from")
	}
	// The default normalisation turns ZWNJ into a space. The result depends on the thread count, so that is fixed.
	options := fmt.Sprintf("--model_type=%s --vocab_size=%d --hard_vocab_limit=false --character_coverage=1 "+
		"--normalization_rule_name=identity --remove_extra_whitespaces=false --byte_fallback=true "+
		"--num_threads=4 --minloglevel=2", kind, size)
	model, err := trainModel(options, shortLines(sentences))
	if err == nil {
		return model, nil
	}
	if needed := tooSmall.FindStringSubmatch(err.Error()); needed != nil {
		return nil, fmt.Errorf("%d pieces cannot hold this text's letters and the 256 bytes: ask for more than %s", size, needed[1])
	}
	return nil, fmt.Errorf("SentencePiece: %w", err)
}

// shortLines breaks long sentences at spaces, since SentencePiece silently skips a line past its max_sentence_length.
func shortLines(sentences []string) string {
	const mostBytes = 4192
	var lines strings.Builder
	for _, sentence := range sentences {
		for len(sentence) > mostBytes {
			space := strings.LastIndexByte(sentence[:mostBytes], ' ')
			if space < 0 {
				break
			}
			lines.WriteString(sentence[:space] + "\n")
			sentence = sentence[space+1:]
		}
		lines.WriteString(sentence + "\n")
	}
	return lines.String()
}

// Vocabulary turns text into piece numbers and back. Goroutines may share it.
type Vocabulary struct {
	processor  processor
	pieces     []string // as SentencePiece names them
	texts      []string // what each writes
	pretrained bool
}

// Open reads a model file that Learn made. The caller must Close it.
func Open(model []byte) (*Vocabulary, error) {
	p, err := openProcessor(model)
	if err != nil {
		return nil, err
	}
	v := &Vocabulary{processor: p, pieces: p.pieces()}
	if v.Size() < int(firstLearnt) || v.pieces[firstByte] != "<0x00>" {
		v.Close()
		return nil, errors.New("not a SentencePiece model that anuvad made")
	}
	v.texts = make([]string, firstByte, v.Size())
	for b := range 256 {
		v.texts = append(v.texts, string([]byte{byte(b)}))
	}
	for _, piece := range v.pieces[firstLearnt:] {
		v.texts = append(v.texts, strings.ReplaceAll(piece, spaceMark, " "))
	}
	return v, nil
}

// Close frees the model.
func (v *Vocabulary) Close() { v.processor.close() }

// Size is the number of pieces.
func (v *Vocabulary) Size() int { return len(v.pieces) }

// Piece is how SentencePiece shows a piece.
func (v *Vocabulary) Piece(id int32) string { return v.pieces[id] }

// StartsWord reports whether a piece begins with a space.
func (v *Vocabulary) StartsWord(id int32) bool { return strings.HasPrefix(v.texts[id], " ") }

// Writable reports whether a piece may stand in an output: it is text, and breaks no line.
func (v *Vocabulary) Writable(id int32) bool {
	return v.texts[id] != "" && !strings.ContainsFunc(v.texts[id], unicode.IsControl)
}

// learnt reports whether a piece is neither a byte, nor special, nor a code.
func (v *Vocabulary) learnt(id int32) bool {
	return v.texts[id] != "" && (v.pretrained || id >= firstLearnt)
}

// score is a learnt piece's log-probability or, with BPE, the priority of its merge.
func (v *Vocabulary) score(id int32) float64 {
	if v.pretrained {
		id--
	}
	return v.processor.score(id)
}

func spell(text string) []int32 {
	ids := make([]int32, len(text))
	for i := range ids {
		ids[i] = firstByte + int32(text[i])
	}
	return ids
}

var speltMark = spell(spaceMark)

// Encode cuts a line into pieces.
func (v *Vocabulary) Encode(line string) []int32 {
	if v.pretrained {
		return renumber(v.processor.encode(line))
	}
	if strings.Contains(line, spaceMark) {
		return spell(" " + line) // SentencePiece would give the mark back as a space
	}
	ids := v.processor.encode(line)
	// An unknown word of a word vocabulary comes spelt with the mark in place of its space.
	for i := 0; i+len(speltMark) <= len(ids); i++ {
		if slices.Equal(ids[i:i+len(speltMark)], speltMark) {
			ids = slices.Replace(ids, i, i+len(speltMark), firstByte+' ')
		}
	}
	return ids
}

// Decode joins pieces. Bytes that form no character become U+FFFD.
func (v *Vocabulary) Decode(ids []int32) string {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(v.texts[id])
	}
	return strings.ToValidUTF8(strings.TrimPrefix(text.String(), " "), string(utf8.RuneError))
}
