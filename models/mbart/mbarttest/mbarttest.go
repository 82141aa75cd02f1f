// Package mbarttest makes mBARTs for tests.
package mbarttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/engine/search"
	"anuvad/engine/subword"
	"anuvad/engine/tensor/tensortest"
	"anuvad/models/mbart"
	"anuvad/models/mbart/spec"
	"anuvad/models/transformer"
)

const tinyConfig = `{"model_type": "mbart", "vocab_size": 1, "max_position_embeddings": 256, "d_model": 64, "activation_function": "relu",
	"encoder_layers": 2, "decoder_layers": 2, "encoder_attention_heads": 4, "decoder_attention_heads": 4,
	"encoder_ffn_dim": 128, "decoder_ffn_dim": 128, "scale_embedding": true, "eos_token_id": 2}`

// Tiny writes the folder of a small, untrained mBART with the given SentencePiece model.
func Tiny(t testing.TB, pieces []byte) string {
	folder := t.TempDir()
	path := filepath.Join(folder, spec.ConfigFile)
	tensortest.Must(t, os.WriteFile(path, []byte(tinyConfig), 0o600))
	described, err := spec.Read(path)
	tensortest.Must(t, err)
	vocabulary, err := mbart.OpenPieces(pieces)
	tensortest.Must(t, err)
	defer vocabulary.Close()
	described.Vocabulary = vocabulary.Size()
	m := transformer.New(mbart.Configure(described))
	tensortest.Allocate(t, m.Base, tensortest.Reference, 1)
	tensortest.Must(t, mbart.Export{Model: m, ConfigPath: path, Pieces: pieces, Search: search.Settings{Beam: 1}}.Write(folder))
	return folder
}

// Pieces learns a SentencePiece model that has each line's words.
func Pieces(t testing.TB, text string) []byte {
	pieces, err := subword.Learn(strings.Split(text, "\n"), "bpe", 900)
	tensortest.Must(t, err)
	return pieces
}
