package worker

import (
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"anuvad/experiments/photo"
	"anuvad/models/captioner"
)

// featureVersion changes whenever the same photo and settings would give other features.
const featureVersion = "1"

// featureCache is a folder of regions' features, filed by their photos' content. What cannot be read or written there is
// only computed again.
type featureCache string

func newFeatureCache(settings string) featureCache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return featureCache(filepath.Join(dir, "anuvad", "features", featureVersion+"-"+settings))
}

func (c featureCache) path(photoSum []byte, box image.Rectangle) string {
	return filepath.Join(string(c), fmt.Sprintf("%x", photoSum[:1]), fmt.Sprintf("%x_%s.bf16", photoSum[1:], photo.FormatBox(box)))
}

func (c featureCache) read(photoSum []byte, box image.Rectangle, count int) captioner.Features {
	data, err := os.ReadFile(c.path(photoSum, box))
	if err != nil || len(data) != 2*count {
		return nil
	}
	features := make([]uint16, count)
	_, _ = binary.Decode(data, binary.LittleEndian, features) // the size is right
	return features
}

func (c featureCache) write(photoSum []byte, box image.Rectangle, features []uint16) {
	if path := c.path(photoSum, box); c != "" && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		data, _ := binary.Append(nil, binary.LittleEndian, features)
		_ = renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
	}
}
