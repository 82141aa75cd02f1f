// Package weights reads pretrained models' files: safetensors, pickles of NumPy arrays, and what torch.save writes.
// None of them can run code.
package weights

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// mostSharing is how many times its own size a file's arrays may add up to. Tied weights share their bytes, but
// without a limit a small file could describe a model that fills the memory.
const mostSharing = 8

// File is named arrays of numbers.
type File struct {
	Path   string
	file   *os.File
	arrays map[string]array
}

// Open reads a file's list of arrays, and tells its format by its first bytes. The caller must Close it.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, file: file}
	if err := f.list(); err != nil {
		file.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) list() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: name the weight file itself", f.Path)
	}
	whole, first := io.NewSectionReader(f.file, 0, info.Size()), make([]byte, 9)
	if _, err := whole.ReadAt(first, 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch start := string(first); {
	case strings.HasPrefix(start, oldTorchMagic):
		return fmt.Errorf("%s is in the format of PyTorch before 1.6: load it with a later one, and torch.save it again", f.Path)
	case strings.HasPrefix(start, zipMagic):
		f.arrays, err = listTorch(whole)
	case start[0] == opProtocol && start[8] != '{': // the length of safetensors' JSON can start with the same byte
		f.arrays, err = listCheckpoint(whole, nil)
	default:
		f.arrays, err = listSafetensors(f.file)
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	if err == nil {
		err = f.check(info.Size())
	}
	if err != nil {
		return fmt.Errorf("%s is damaged, incomplete or not a weight file (%w): fetch it again", f.Path, err)
	}
	return nil
}

// check makes sure that the file has the numbers which its shapes promise, as models make room by the shapes.
func (f *File) check(size int64) error {
	var total int64
	for name, a := range f.arrays {
		if slices.Contains(a.shape, 0) {
			delete(f.arrays, name)
			continue
		}
		count, _, ok := a.extent()
		if !ok {
			return fmt.Errorf("%q lacks the numbers for its shape, %v", name, a.shape)
		}
		if total += int64(count * a.kind.size()); total > mostSharing*size {
			return errors.New("its arrays are far larger than it is")
		}
	}
	if len(f.arrays) == 0 {
		return errors.New("it has no arrays")
	}
	return nil
}

// Close releases the file.
func (f *File) Close() error { return f.file.Close() }

// Shape is an array's, or nil if the file has none of that name, or an empty one.
func (f *File) Shape(name string) []int { return slices.Clone(f.arrays[name].shape) }

// ReadRows fills into with an array's rows from first on, a few at a time. The array must have them.
func (f *File) ReadRows(name string, first int, into []float32) error {
	const mostValues = 1 << 18
	rows := f.arrays[name]
	rows.shape = slices.Clone(rows.shape)
	width := rowMajor(rows.shape)[0]
	rows.offset += first * rows.strides[0]
	for part := range slices.Chunk(into, max(1, mostValues/width)*width) {
		rows.shape[0] = len(part) / width
		values, err := rows.floats()
		if err != nil {
			return fmt.Errorf("%s, %s: %w", f.Path, name, err)
		}
		copy(part, values)
		rows.offset += rows.shape[0] * rows.strides[0]
	}
	return nil
}

// Floats returns an array's values in row-major order, in a slice of the caller's own.
func (f *File) Floats(name string) ([]float32, error) {
	found, ok := f.arrays[name]
	if !ok {
		return nil, fmt.Errorf("%s has no %s, so it is of another model", f.Path, name)
	}
	values, err := found.floats()
	if err != nil {
		return nil, fmt.Errorf("%s, %s: %w", f.Path, name, err)
	}
	return values, nil
}
