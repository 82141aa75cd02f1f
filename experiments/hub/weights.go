package hub

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

const safetensorsFile, pickleFile = "model.safetensors", "pytorch_model.bin"

// FetchWeights is Fetch for a model whose weights may be in either of transformers' formats. It returns the path of
// those, beside which lie the other files.
func FetchWeights(ctx context.Context, model string, others []string, options Options) (string, error) {
	fetch := func(name string, options Options) (string, error) {
		folder, err := Fetch(ctx, model, append(slices.Clone(others), name), options)
		return filepath.Join(folder, name), err
	}
	for _, name := range []string{safetensorsFile, pickleFile} {
		if path, err := fetch(name, Options{Offline: true}); err == nil {
			return path, nil
		}
	}
	path, err := fetch(safetensorsFile, options)
	if isFile(filepath.Join(model, pickleFile)) || errors.Is(err, errNoSuchModel) {
		return fetch(pickleFile, options)
	}
	if errors.Is(err, ErrNotCached) {
		err = fmt.Errorf("%w. If it has no %s, take its %s", err, safetensorsFile, pickleFile)
	}
	return path, err
}
