package weights

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

const (
	zipMagic      = "PK\x03\x04"
	oldTorchMagic = "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9"
)

// listTorch reads what torch.save writes: an uncompressed zip of one folder, with data.pkl and a file for each storage.
func listTorch(file *io.SectionReader) (map[string]array, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, err
	}
	var pickle storage
	storages := map[string]storage{}
	for _, entry := range archive.File {
		_, name, _ := strings.Cut(entry.Name, "/")
		if key, ok := strings.CutPrefix(name, "data/"); ok {
			storages[key], err = openMember(file, entry)
		} else if name == "data.pkl" {
			pickle, err = openMember(file, entry)
		}
		if err != nil {
			return nil, err
		}
	}
	if pickle == nil {
		return nil, errors.New("it is a zip without PyTorch's data.pkl")
	}
	return listCheckpoint(io.NewSectionReader(pickle, 0, pickle.Size()), storages)
}

// member is a file in a zip. Its checksum is tested when it is first read, so an optimiser's state is never touched.
type member struct {
	storage
	verify func() error
}

func openMember(archive *io.SectionReader, entry *zip.File) (storage, error) {
	start, err := entry.DataOffset()
	if err != nil {
		return nil, err
	}
	if entry.Method != zip.Store || entry.UncompressedSize64 > uint64(archive.Size()) {
		return nil, fmt.Errorf("%q is compressed or too long, so PyTorch did not write it", entry.Name)
	}
	return member{io.NewSectionReader(archive, start, int64(entry.UncompressedSize64)), sync.OnceValue(func() error {
		contents, err := entry.Open()
		if err != nil {
			return err
		}
		defer contents.Close()
		_, err = io.Copy(io.Discard, contents)
		return err
	})}, nil
}

func (m member) ReadAt(into []byte, offset int64) (int, error) {
	if err := m.verify(); err != nil {
		return 0, err
	}
	return m.storage.ReadAt(into, offset)
}

// torchArray takes the arguments that would rebuild a tensor: its storage, offset, shape and strides.
func torchArray(arguments tuple, storages map[string]storage) array {
	id := asObject(at(arguments, 0)).arguments // "storage", its class, its key, its device and its size
	return array{kind: kindNamed(asString(at(id, 1))), storage: asStorage(storages[asString(at(id, 2))]),
		offset: asInt(at(arguments, 1)), shape: asSizes(at(arguments, 2)), strides: asSizes(at(arguments, 3))}
}
