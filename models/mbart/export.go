package mbart

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"

	"anuvad/engine/checkpoint"
	"anuvad/engine/search"
	"anuvad/engine/weights"
	"anuvad/models/mbart/spec"
	"anuvad/models/transformer"
)

// Export is a tuned model, with all that makes transformers translate as anuvad does.
type Export struct {
	Model      *transformer.Model
	ConfigPath string // of the model that it was tuned from
	Pieces     []byte
	From, To   string // codes
	Forced     int32  // To's number
	Search     search.Settings
}

type object = map[string]any

// Write fills a folder. It merges the model's adapters into its weights, so the model is not to be used afterwards.
func (e Export) Write(folder string) error {
	var config object
	if err := errors.Join(weights.ReadConfig(filepath.Dir(e.ConfigPath), &config, filepath.Base(e.ConfigPath)), e.Model.MergeAdapters()); err != nil {
		return err
	}
	generation := e.generation()
	for key := range generation { // older files have them here, where transformers now refuses them
		delete(config, key)
	}
	delete(config, "torch_dtype")
	delete(config, "_name_or_path")
	special := object{"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": e.Model.End, "decoder_start_token_id": e.Model.Start}
	maps.Copy(generation, special)
	maps.Copy(config, special)
	maps.Copy(config, object{"vocab_size": e.Model.Vocabulary, "dropout": e.Model.Dropout, "dtype": "float32"})
	tokenizer := object{"tokenizer_class": "MBart50Tokenizer", "src_lang": e.From, "tgt_lang": e.To, "model_max_length": e.Model.Positions,
		"additional_special_tokens": spec.Codes}
	for name, content := range map[string]object{spec.ConfigFile: config, "generation_config.json": generation, "tokenizer_config.json": tokenizer} {
		text, err := json.MarshalIndent(content, "", "  ")
		if err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), text, 0o666)); err != nil {
			return err
		}
	}
	values, err := e.Model.Base.Values()
	if err != nil {
		return err
	}
	arrays := map[string]checkpoint.Array{}
	for _, p := range e.Model.Base.All {
		for _, array := range storedAs(p, values) {
			arrays[array.name] = checkpoint.Array{Shape: array.shape, Values: array.values}
		}
	}
	return errors.Join(os.WriteFile(filepath.Join(folder, spec.PiecesFile), e.Pieces, 0o666),
		checkpoint.Write(filepath.Join(folder, "model.safetensors"), arrays, map[string]string{"format": "pt"}))
}

func (e Export) generation() object {
	var suppressed []int32
	for id, banned := range e.Search.Banned {
		if banned && int32(id) != e.Forced {
			suppressed = append(suppressed, int32(id))
		}
	}
	// Its lengths count the start, the code and the end.
	generation := object{"num_beams": e.Search.Beam, "max_length": e.Search.MaxPieces + 3, "min_length": 3,
		"forced_bos_token_id": e.Forced, "forced_eos_token_id": e.Model.End, "suppress_tokens": suppressed, "early_stopping": false,
		"bad_words_ids": [][]int32{{e.Forced}}} // unlike suppress_tokens, this yields where the code is forced
	if e.Search.Beam > 1 {
		generation["early_stopping"], generation["length_penalty"] = e.Search.StopsEarly, e.Search.LengthPenalty
	}
	return generation
}
