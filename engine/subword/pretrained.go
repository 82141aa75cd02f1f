package subword

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// fairseqSpecials take the place of SentencePiece's own three, so that every other piece's number is one higher.
var fairseqSpecials = []string{"<s>", "<pad>", "</s>", "<unk>"}

const fairseqUnknown = 3

// OpenPretrained reads a model file under fairseq's numbering, with codes after its pieces. Unlike one that Learn made,
// it normalises text and has no piece for an unseen character. The caller must Close it.
func OpenPretrained(model []byte, codes []string) (*Vocabulary, error) {
	p, err := openProcessor(model)
	if err != nil {
		return nil, err
	}
	own := p.pieces()
	if len(own) < int(firstByte) || own[Unknown] != "<unk>" || own[End] != "</s>" {
		p.close()
		return nil, errors.New("not the SentencePiece model of an mBART")
	}
	v := &Vocabulary{processor: p, pieces: slices.Concat(fairseqSpecials, own[firstByte:], codes), pretrained: true}
	v.texts = make([]string, v.Size())
	for i, piece := range own[firstByte:] {
		v.texts[len(fairseqSpecials)+i] = strings.ReplaceAll(piece, spaceMark, " ")
	}
	return v, nil
}

// renumber turns SentencePiece's numbers into fairseq's, in place.
func renumber(ids []int32) []int32 {
	for i, id := range ids {
		if id == Unknown {
			ids[i] = fairseqUnknown
		} else {
			ids[i] = id + 1
		}
	}
	return ids
}

// Trim returns a model file with only its special pieces, and those whose characters are all wanted. Text of wanted
// characters is cut as before.
func Trim(model []byte, wanted func(rune) bool) (trimmed []byte, err error) {
	const piecesField = 1
	unwanted := func(r rune) bool { return string(r) != spaceMark && !wanted(r) }
	for seen := int32(0); len(model) > 0; {
		number, _, size := protowire.ConsumeField(model)
		if size < 0 {
			return nil, fmt.Errorf("not a SentencePiece model: %w", protowire.ParseError(size))
		}
		field := model[:size]
		model = model[size:]
		if number == piecesField {
			if seen++; seen > firstByte && strings.ContainsFunc(string(payload(payload(field))), unwanted) {
				continue
			}
		}
		trimmed = append(trimmed, field...)
	}
	return trimmed, nil
}

// payload is the content of a message's first field. That of a piece is its text.
func payload(message []byte) []byte {
	_, _, size := protowire.ConsumeTag(message)
	content, _ := protowire.ConsumeBytes(message[max(size, 0):])
	return content
}
