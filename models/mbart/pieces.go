package mbart

import (
	"slices"

	"anuvad/engine/subword"
	"anuvad/models/mbart/spec"
)

// OpenPieces reads an mBART-50's SentencePiece model, and numbers it as transformers does. The caller must Close it.
func OpenPieces(model []byte) (*subword.Vocabulary, error) {
	return subword.OpenPretrained(model, append(slices.Clone(spec.Codes), "<mask>"))
}

// CodeOf returns the piece that stands for a language.
func CodeOf(v *subword.Vocabulary, language string) (int32, error) {
	code, err := spec.Code(language)
	return int32(v.Size() - 1 - len(spec.Codes) + slices.Index(spec.Codes, code)), err
}

// Numbers finds each piece of a trimmed vocabulary in the whole one, or reports false.
func Numbers(trimmed, whole *subword.Vocabulary) ([]int32, bool) {
	numbers := make([]int32, 0, trimmed.Size())
	for id := range int32(whole.Size()) {
		if len(numbers) < trimmed.Size() && whole.Piece(id) == trimmed.Piece(int32(len(numbers))) {
			numbers = append(numbers, id)
		}
	}
	return numbers, len(numbers) == trimmed.Size()
}
