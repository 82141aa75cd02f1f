// Package checkpoint reads and writes weights, and what goes with them, as safetensors files.
package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/google/renameio/v2"
	"github.com/nlpodyssey/safetensors"

	"anuvad/engine/tensor"
	"anuvad/engine/weights"
)

// Values is numbers laid out like a model's weights: the weights themselves, or one of Adam's moments.
type Values interface {
	Values() ([]float32, error)
	Edit(change func(values []float32) error) error
}

// Sections maps a prefix for the parameters' names to the values that are stored under it.
type Sections map[string]Values

const noteKey = "anuvad"

// BytesOf is the same memory, as a file holds it.
func BytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

func shapeOf(sizes []int) []uint64 {
	shape := make([]uint64, len(sizes))
	for i, size := range sizes {
		shape[i] = uint64(size)
	}
	return shape
}

// Save writes the sections, with a note.
func Save(path string, set *tensor.Parameters, sections Sections, note string) error {
	arrays := map[string]Array{}
	for prefix, section := range sections {
		values, err := section.Values()
		if err != nil {
			return err
		}
		for _, p := range set.All {
			arrays[prefix+p.Name] = Array{p.Shape, p.Of(values)}
		}
	}
	return Write(path, arrays, map[string]string{noteKey: note})
}

// Array is numbers in row-major order.
type Array struct {
	Shape  []int
	Values []float32
}

// Write replaces the file in one step, so that a crash leaves either the old checkpoint or the new one.
func Write(path string, arrays map[string]Array, metadata map[string]string) (err error) {
	views := map[string]safetensors.TensorView{}
	for name, array := range arrays {
		if views[name], err = safetensors.NewTensorView(safetensors.F32, shapeOf(array.Shape), BytesOf(array.Values)); err != nil {
			return err
		}
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if err == nil {
		defer func() { _ = file.Cleanup() }()
		if err = safetensors.SerializeToWriter(views, metadata, file); err == nil {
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

// ErrDamaged says that a file is not a whole checkpoint.
var ErrDamaged = errors.New("damaged or incomplete")

// Check reads only a file's header, which gives its length.
func Check(path string) error {
	_, err := Load(path, nil, nil)
	return err
}

// Load fills the sections from a file, and returns the note that was saved with them.
func Load(path string, set *tensor.Parameters, sections Sections) (note string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, header, err := weights.SafetensorsHeader(file)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return "", err
	}
	if err != nil {
		return "", fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
	}
	stored := header.Tensors()
	for prefix, section := range sections {
		err := section.Edit(func(values []float32) error {
			for _, p := range set.All {
				info := stored[prefix+p.Name]
				if info == nil || info.DType != safetensors.F32 || !slices.Equal(info.Shape, shapeOf(p.Shape)) {
					return fmt.Errorf("%s is of another model: it has no float32 %s of shape %v", path, prefix+p.Name, p.Shape)
				}
				if _, err := file.ReadAt(BytesOf(p.Of(values)), int64(start+info.DataOffsets[0])); err != nil {
					return err
				}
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
	if errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%w; restore that file, or train its run's recipe.toml again", err)
	}
	return err
}
