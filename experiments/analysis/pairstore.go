package analysis

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
)

// A storedPair is a row of a training corpus.
type storedPair struct {
	corpus, line   int
	source, target string
}

// pairsPerBlock is how many pairs share an offset, and so are read together.
const pairsPerBlock = 16

// A pairStore keeps the training text on disk, since a corpus may be larger than memory, and gzipped or in any layout.
// Its file has no name, so it goes when the store or the process does.
type pairStore struct {
	file   *os.File
	writer *bufio.Writer
	blocks []int64 // where each starts; after finish, the end too
	size   int64
	pairs  int
}

func newPairStore() (*pairStore, error) {
	file, err := os.CreateTemp("", "anuvad-pairs-")
	if err != nil {
		return nil, storeError(err)
	}
	return &pairStore{file: file, writer: bufio.NewWriterSize(file, 64<<10)}, storeError(os.Remove(file.Name()))
}

func storeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the training pairs in a temporary file: %w; TMPDIR names another folder", err)
}

func (s *pairStore) add(pair storedPair) error {
	if s.pairs%pairsPerBlock == 0 {
		s.blocks = append(s.blocks, s.size)
	}
	record := s.writer.AvailableBuffer()
	for _, number := range []int{pair.corpus, pair.line, len(pair.source), len(pair.target)} {
		record = binary.AppendUvarint(record, uint64(number))
	}
	written, err := s.writer.Write(append(append(record, pair.source...), pair.target...))
	s.size, s.pairs = s.size+int64(written), s.pairs+1
	return storeError(err)
}

func (s *pairStore) finish() error {
	s.blocks = append(s.blocks, s.size)
	return storeError(s.writer.Flush())
}

// get may be called from any goroutine, after finish.
func (s *pairStore) get(number uint32) (storedPair, error) {
	start, end := s.blocks[number/pairsPerBlock], s.blocks[number/pairsPerBlock+1]
	block := make([]byte, end-start)
	if _, err := s.file.ReadAt(block, start); err != nil {
		return storedPair{}, storeError(err)
	}
	next := func() int {
		value, size := binary.Uvarint(block)
		block = block[size:]
		return int(value)
	}
	for skip := number % pairsPerBlock; ; skip-- {
		corpus, line, source, target := next(), next(), next(), next()
		if skip == 0 {
			return storedPair{corpus, line, string(block[:source]), string(block[source : source+target])}, nil
		}
		block = block[source+target:]
	}
}
