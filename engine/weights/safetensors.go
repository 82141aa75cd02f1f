package weights

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/unix"
)

func openSafetensors(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	start, header, err := readHeader(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s is damaged, incomplete or not safetensors (%w): fetch it again", path, err)
	}
	f := &File{Path: path, arrays: map[string]array{}, close: file.Close}
	for name, info := range header.Tensors() {
		shape := make([]int, len(info.Shape))
		for i, size := range info.Shape {
			shape[i] = int(size)
		}
		f.arrays[name] = array{shape, func() ([]float32, error) {
			data := make([]byte, info.DataOffsets[1]-info.DataOffsets[0])
			if _, err := file.ReadAt(data, int64(start+info.DataOffsets[0])); err != nil {
				return nil, err
			}
			return floats(data, info.DType)
		}}
	}
	return f, nil
}

// readHeader maps the file, since the library checks the header against all of it, and only the header is touched.
func readHeader(file *os.File) (start uint64, header safetensors.Metadata, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, header, err
	}
	data, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return 0, header, err
	}
	defer func() { _ = unix.Munmap(data) }()
	size, header, err := safetensors.ReadMetadata(data)
	return 8 + size, header, err
}

func floats(data []byte, kind safetensors.DType) ([]float32, error) {
	values := make([]float32, len(data)/int(kind.Size()))
	switch kind {
	case safetensors.F32:
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case safetensors.BF16:
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	default:
		return nil, fmt.Errorf("its numbers are %v, and not F32, F16 or BF16", kind)
	}
	return values, nil
}
