package weights

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/unix"
)

func listSafetensors(file *os.File) (map[string]array, error) {
	start, header, err := SafetensorsHeader(file)
	if err != nil {
		return nil, err
	}
	arrays := map[string]array{}
	for name, info := range header.Tensors() {
		shape := make([]int, len(info.Shape))
		for i, size := range info.Shape {
			shape[i] = int(size)
		}
		data := io.NewSectionReader(file, int64(start+info.DataOffsets[0]), int64(info.DataOffsets[1]-info.DataOffsets[0]))
		arrays[name] = array{kind: kind(info.DType.String()), shape: shape, strides: rowMajor(shape), storage: data}
	}
	return arrays, nil
}

// SafetensorsHeader returns where the data starts, and what it holds. It maps the file, since the library checks the
// header against all of it, and only the header is touched. An *fs.PathError is the system's fault, and not the file's.
func SafetensorsHeader(file *os.File) (start uint64, header safetensors.Metadata, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, header, err
	}
	if info.Size() == 0 {
		return 0, header, errors.New("it is empty")
	}
	data, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return 0, header, &fs.PathError{Op: "mmap", Path: file.Name(), Err: err}
	}
	defer func() { _ = unix.Munmap(data) }()
	if len(data) > 8 && binary.LittleEndian.Uint64(data) > mostJSON {
		return 0, header, fmt.Errorf("its header is over the limit of %d MB", mostJSON>>20)
	}
	length, header, err := safetensors.ReadMetadata(data)
	return 8 + length, header, err
}
