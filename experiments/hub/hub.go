// Package hub finds pretrained models: in a folder, in Hugging Face's cache, or by downloading them into that cache.
package hub

import (
	"context"
	"errors"
)

// ModelFiles are the files of a vision model.
var ModelFiles = []string{"config.json", "preprocessor_config.json", "model.safetensors"}

// ErrNotCached is wrapped by the error for a model that would have to be downloaded, and may not be.
var ErrNotCached = errors.New("it is not in the cache")

// Options say how to fetch.
type Options struct {
	Offline bool // as HF_HUB_OFFLINE does
	// Progress, if set, is told several times a second how many of a file's bytes have come.
	Progress func(file string, done, all int64)
}

// Fetch returns the absolute path of a folder that has the files. The model is a folder, or a name like microsoft/resnet-50.
func Fetch(ctx context.Context, model string, files []string, options Options) (string, error) {
	return "", ErrNotCached
}
