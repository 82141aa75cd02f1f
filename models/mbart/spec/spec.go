// Package spec is what is known of an mBART-50 without the engine: its files, its sizes and its languages.
package spec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/engine/weights"
)

// ConfigFile describes the network, and PiecesFile is its SentencePiece model.
const (
	ConfigFile = "config.json"
	PiecesFile = "sentencepiece.bpe.model"
)

// Codes name the languages, in the order in which they follow the pieces.
var Codes = strings.Fields(`ar_AR cs_CZ de_DE en_XX es_XX et_EE fi_FI fr_XX gu_IN hi_IN it_IT ja_XX kk_KZ ko_KR lt_LT lv_LV my_MM ne_NP nl_XX ro_RO ru_RU si_LK tr_TR vi_VN zh_CN af_ZA
az_AZ bn_IN fa_IR he_IL hr_HR id_ID ka_GE km_KH mk_MK ml_IN mn_MN mr_IN pl_PL ps_AF pt_XX sv_SE sw_KE ta_IN te_IN th_TH tl_XX uk_UA ur_PK xh_ZA gl_ES sl_SI`)

// Code returns that of a language such as hi.
func Code(language string) (string, error) {
	if i := slices.IndexFunc(Codes, func(code string) bool { return strings.HasPrefix(code, language+"_") }); i >= 0 {
		return Codes[i], nil
	}
	return "", fmt.Errorf("mBART-50 has no code for the language %q: leave it out with data.languages, or train a model from scratch", language)
}

// Config is the part of a config.json that shapes the network.
type Config struct {
	Kind               string  `json:"model_type"`
	Vocabulary         int     `json:"vocab_size"`
	Positions          int     `json:"max_position_embeddings"`
	Width              int     `json:"d_model"`
	Layers             int     `json:"encoder_layers"`
	Heads              int     `json:"encoder_attention_heads"`
	FeedForward        int     `json:"encoder_ffn_dim"`
	DecoderLayers      int     `json:"decoder_layers"`
	DecoderHeads       int     `json:"decoder_attention_heads"`
	DecoderFeedForward int     `json:"decoder_ffn_dim"`
	Activation         string  `json:"activation_function"`
	AttentionDropout   float64 `json:"attention_dropout"`
	ActivationDropout  float64 `json:"activation_dropout"`
	Scaled             bool    `json:"scale_embedding"`
	Tied               *bool   `json:"tie_word_embeddings"`
	End                int32   `json:"eos_token_id"`
}

// Large has the sizes of Meta's checkpoints.
var Large = Config{Vocabulary: 250054, Positions: 1024, Width: 1024, Layers: 12, Heads: 16, FeedForward: 4096}

// Read refuses a network that is neither mBART nor BART.
func Read(path string) (c Config, err error) {
	if err := weights.ReadConfig(filepath.Dir(path), &c, filepath.Base(path)); err != nil {
		return c, err
	}
	var fault string
	switch {
	case c.Kind != "mbart" && c.Kind != "bart":
		fault = fmt.Sprintf("is of a %q model", c.Kind)
	case min(c.Vocabulary, c.Positions, c.Width, c.Layers, c.Heads, c.FeedForward) < 1 || c.Layers > 100 || c.Width%c.Heads != 0:
		fault = "has sizes that make no network"
	case c.Layers != c.DecoderLayers || c.Heads != c.DecoderHeads || c.FeedForward != c.DecoderFeedForward:
		fault = "gives its encoder and its decoder different sizes"
	case c.Activation != "relu" && c.Activation != "gelu":
		fault = fmt.Sprintf("has the activation %q", c.Activation)
	case c.Tied != nil && !*c.Tied:
		fault = "does not tie its embeddings"
	}
	if fault != "" {
		return c, fmt.Errorf("%s %s: use an mBART-50, such as facebook/mbart-large-50-one-to-many-mmt", path, fault)
	}
	return c, nil
}
