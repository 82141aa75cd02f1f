// Package checkpoint reads and writes weights, and what goes with them, as safetensors files.
package checkpoint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/google/renameio/v2"
	"github.com/nlpodyssey/safetensors"

	"anuvad/engine/tensor"
)

// Values is numbers laid out like a model's weights: the weights themselves, or one of Adam's moments.
type Values interface {
	Values() ([]float32, error)
	Edit(change func(values []float32) error) error
}

// Sections maps a prefix for the parameters' names to the values that are stored under it.
type Sections map[string]Values

const noteKey = "anuvad"

func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

func shapeOf(p *tensor.Parameter) []uint64 {
	shape := make([]uint64, len(p.Shape))
	for i, size := range p.Shape {
		shape[i] = uint64(size)
	}
	return shape
}

// Save replaces the file in one step, so that a crash leaves either the old checkpoint or the new one.
func Save(path string, set *tensor.Parameters, sections Sections, note string) error {
	views := map[string]safetensors.TensorView{}
	for prefix, section := range sections {
		values, err := section.Values()
		if err != nil {
			return err
		}
		for _, p := range set.All {
			if views[prefix+p.Name], err = safetensors.NewTensorView(safetensors.F32, shapeOf(p), bytesOf(p.Of(values))); err != nil {
				return err
			}
		}
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if err == nil {
		defer func() { _ = file.Cleanup() }()
		if err = safetensors.SerializeToWriter(views, map[string]string{noteKey: note}, file); err == nil {
			err = file.CloseAtomicallyReplace()
		}
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

// RemoveUnfinished deletes what a Save that was killed left beside path. No Save may be under way.
func RemoveUnfinished(path string) {
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+filepath.Base(path)) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Load fills the sections from a file, and returns the note that was saved with them.
func Load(path string, set *tensor.Parameters, sections Sections) (note string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	headerSize, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return "", fmt.Errorf("%s is damaged or incomplete: %w", path, err)
	}
	stored, data := header.Tensors(), data[8+headerSize:]
	for prefix, section := range sections {
		err := section.Edit(func(values []float32) error {
			for _, p := range set.All {
				info := stored[prefix+p.Name]
				if info == nil || info.DType != safetensors.F32 || !slices.Equal(info.Shape, shapeOf(p)) {
					return fmt.Errorf("%s is of another model: it has no float32 %s of shape %v", path, prefix+p.Name, p.Shape)
				}
				copy(bytesOf(p.Of(values)), data[info.DataOffsets[0]:info.DataOffsets[1]])
			}
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	return header.Metadata()[noteKey], nil
}

// SaveWeights saves the weights alone.
func SaveWeights(path string, set *tensor.Parameters) error {
	return Save(path, set, Sections{"": set}, "")
}

// LoadWeights loads the weights alone.
func LoadWeights(path string, set *tensor.Parameters) error {
	_, err := Load(path, set, Sections{"": set})
	return err
}
