// Package hub finds pretrained models: in a folder, in Hugging Face's cache, or by downloading them into that cache.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// ModelFiles are the files of a vision model.
var ModelFiles = []string{"config.json", "preprocessor_config.json", safetensorsFile}

// ErrNotCached is wrapped by the error for a model that would have to be downloaded, and may not or cannot be.
var ErrNotCached = errors.New("it is not in the cache")

// Options say how to fetch.
type Options struct {
	Offline bool // as HF_HUB_OFFLINE does
	// Progress, if set, is told several times a second how many of a file's bytes have come. The file is named with
	// its model, and the last call for one that has come whole has done equal to all.
	Progress func(file string, done, all int64)
}

// Fetch returns the absolute path of a folder that has the files. The model is a folder, or a name like microsoft/resnet-50.
// A model that is in the cache is used as it is, without asking whether there is a newer one.
func Fetch(ctx context.Context, model string, files []string, options Options) (string, error) {
	if i := slices.IndexFunc(files, func(file string) bool { return !filepath.IsLocal(file) }); i >= 0 {
		return "", fmt.Errorf("%q is not the name of a file in a model", files[i])
	}
	if info, err := os.Stat(model); err == nil {
		return localFolder(model, info, files)
	}
	if !isName(model) {
		return "", fmt.Errorf("%q is neither a folder nor a Hugging Face name like microsoft/resnet-50", model)
	}
	cached, err := cacheOf(model)
	if err != nil {
		return "", err
	}
	if folder, ok := cached.find(files); ok {
		return folder, nil
	}
	origin, err := remoteOf(model)
	switch {
	case err != nil:
		return "", err
	case options.Offline:
		return "", notCached(origin, cached, files, errors.New("it was not to be downloaded now"))
	case switchedOn("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"):
		return "", notCached(origin, cached, files, errors.New("offline mode (HF_HUB_OFFLINE) forbids downloading it"))
	}
	folder, err := downloadSnapshot(ctx, origin, cached, files, options.Progress)
	switch {
	case err == nil:
		return folder, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, errTransfer):
		return "", notCached(origin, cached, files, fmt.Errorf("%w. Trying again goes on from what has arrived", err))
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return "", fmt.Errorf("%s cannot be kept in the cache: %w; set HF_HUB_CACHE to a folder that you can write, with room for it", model, err)
	}
	return "", fmt.Errorf("%s: %w", model, err)
}

var nameParts = regexp.MustCompile(`^(\w([\w.-]{0,94}\w)?/)?\w([\w.-]{0,94}\w)?$`)

// isName applies Hugging Face's rules, under which a name is safe in a URL and maps to one folder of the cache.
func isName(model string) bool {
	return nameParts.MatchString(model) && !strings.Contains(model, "--") && !strings.Contains(model, "..")
}

func localFolder(path string, info fs.FileInfo, files []string) (string, error) {
	if !info.IsDir() {
		return "", fmt.Errorf("%s is a file: name the model's folder, which has %s", path, strings.Join(files, ", "))
	}
	absent := missing(path, files)
	if len(absent) == 0 {
		return filepath.Abs(path)
	}
	remedy := "copy in the model's missing files, or give its Hugging Face name"
	if slices.Contains(absent, safetensorsFile) && isFile(filepath.Join(path, pickleFile)) {
		remedy = "convert its pickle, pytorch_model.bin, with transformers' save_pretrained"
	}
	return "", fmt.Errorf("the folder %s has no %s: %s", path, strings.Join(absent, ", "), remedy)
}

func notCached(origin remote, cached cache, files []string, why error) error {
	var addresses strings.Builder
	for _, file := range files {
		fmt.Fprintf(&addresses, "  %s\n", origin.address(mainBranch, file).Redacted())
	}
	return fmt.Errorf("%s: %w, and %w\nOn a machine that can, fetch\n%sand put them in\n  %s\nor in any folder, whose path you then give in place of the name",
		origin.model, ErrNotCached, why, &addresses, cached.snapshot(mainBranch))
}
