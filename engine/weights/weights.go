// Package weights reads pretrained models' files. None of them can run code.
package weights

import (
	"fmt"
	"slices"
)

// File is named arrays of numbers.
type File struct {
	Path   string
	arrays map[string]array
	close  func() error
}

type array struct {
	shape []int
	read  func() ([]float32, error)
}

// Open reads a file's list of arrays. The caller must Close it.
func Open(path string) (*File, error) { return openSafetensors(path) }

// Close releases the file.
func (f *File) Close() error { return f.close() }

// Shape is an array's, or nil if the file has none of that name.
func (f *File) Shape(name string) []int { return slices.Clone(f.arrays[name].shape) }

// Floats returns an array's values in row-major order, in a slice of the caller's own.
func (f *File) Floats(name string) ([]float32, error) {
	found, ok := f.arrays[name]
	if !ok {
		return nil, fmt.Errorf("%s has no %s, so it is of another model", f.Path, name)
	}
	values, err := found.read()
	if err != nil {
		return nil, fmt.Errorf("%s, %s: %w", f.Path, name, err)
	}
	return values, nil
}
