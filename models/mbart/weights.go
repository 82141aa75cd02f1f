package mbart

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"anuvad/engine/tensor"
	"anuvad/engine/weights"
	"anuvad/models/mbart/spec"
	"anuvad/models/transformer"
)

const (
	tableName = "model.shared.weight"
	biasName  = "final_logits_bias"
)

var (
	layerNumber = regexp.MustCompile(`^(encoder|decoder)\.(\d+)\.`)
	theirWords  = strings.NewReplacer(
		"embedding.weight", "shared.weight", "source_position", "encoder.embed_positions", "target_position", "decoder.embed_positions",
		"source_norm", "encoder.layernorm_embedding", "target_norm", "decoder.layernorm_embedding", ".norm.", ".layer_norm.",
		"self_norm", "self_attn_layer_norm", "cross_norm", "encoder_attn_layer_norm", "feed_forward_norm", "final_layer_norm",
		"feed_forward.in", "fc1", "feed_forward.out", "fc2", "self.", "self_attn.", "cross.", "encoder_attn.", "query", "q_proj", "out.", "out_proj.")
)

// stored is one of transformers' arrays, and the part of a parameter that it is.
type stored struct {
	name   string
	shape  []int
	values []float32
}

// storedAs lists the arrays that hold a parameter, whose set has the given values.
func storedAs(p *tensor.Parameter, values []float32) []stored {
	name, own := "model."+theirWords.Replace(layerNumber.ReplaceAllString(p.Name, "$1.layers.$2.")), p.Of(values)
	if p.Name == "output.bias" {
		return []stored{{biasName, []int{1, len(own)}, own}}
	}
	if !strings.Contains(name, "key_value") {
		return []stored{{name, p.Shape, own}}
	}
	half := append([]int{p.Shape[0] / 2}, p.Shape[1:]...)
	return []stored{
		{strings.Replace(name, "key_value", "k_proj", 1), half, own[:len(own)/2]},
		{strings.Replace(name, "key_value", "v_proj", 1), half, own[len(own)/2:]},
	}
}

// Read fills values, which are laid out like the model's Base, from a weight file. pieces gives the file's number for
// each of the model's, which may be fewer.
func Read(path string, m *transformer.Model, values []float32, pieces []int32) error {
	file, err := weights.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range m.Base.All {
		for _, array := range storedAs(p, values) {
			group.Go(func() error { return array.read(file, pieces) })
		}
	}
	return group.Wait()
}

func (a stored) read(file *weights.File, pieces []int32) error {
	name := a.name
	if name == tableName { // a file may keep only one of its four names
		for _, alias := range []string{"lm_head.weight", "model.encoder.embed_tokens.weight", "model.decoder.embed_tokens.weight", tableName} {
			if file.Shape(alias) != nil {
				name = alias
			}
		}
	}
	shape := file.Shape(name)
	switch enough := int(slices.Max(pieces)) + 1; {
	case name == biasName && shape == nil: // it is zero unless it was set by hand, and may be left out
		clear(a.values)
		return nil
	case name == biasName && len(shape) == 2 && shape[1] >= enough:
		all, err := file.Floats(name)
		for i := 0; i < len(pieces) && err == nil; i++ {
			a.values[i] = all[pieces[i]]
		}
		return err
	case a.name == tableName && len(shape) == 2 && shape[0] >= enough && shape[1] == a.shape[1]:
		return readRows(file, name, a.values, pieces)
	case slices.Equal(shape, a.shape) && a.name != tableName && name != biasName:
		return file.ReadRows(name, 0, a.values)
	}
	return fmt.Errorf("%s has no %s of shape %v, so it does not go with its %s and %s", file.Path, name, a.shape, spec.ConfigFile, spec.PiecesFile)
}

// readRows reads a stretch of neighbouring rows at a time.
func readRows(file *weights.File, name string, into []float32, rows []int32) error {
	width := len(into) / len(rows)
	for first, end := 0, 1; first < len(rows); first, end = end, end+1 {
		for end < len(rows) && rows[end] == rows[end-1]+1 {
			end++
		}
		if err := file.ReadRows(name, int(rows[first]), into[first*width:end*width]); err != nil {
			return err
		}
	}
	return nil
}
