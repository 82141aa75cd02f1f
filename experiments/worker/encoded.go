package worker

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"math"
)

// The encoded pairs of a source are their pieces end to end, then a gob of their catalogue, then where that starts.

// catalogue describes encoded pairs.
type catalogue struct {
	PieceBytes                             int
	Lengths                                []uint16 // of each pair's source, then its target
	Bad, Long, Copies, References, Fillers omissions
}

// omissions counts the rows of a source that training leaves out, and remembers why the first was.
type omissions struct {
	Count int
	First string
}

func (o *omissions) add(reason string) {
	if o.Count++; o.Count == 1 {
		o.First = reason
	}
}

// pairWriter writes encoded pairs.
type pairWriter struct {
	catalogue
	out     *bufio.Writer
	written int64
}

// newPairWriter takes pieces that are less than limit.
func newPairWriter(w io.Writer, limit int) *pairWriter {
	p := &pairWriter{PieceBytes: 2, out: bufio.NewWriterSize(w, 1<<18)}
	if limit > math.MaxUint16 {
		p.PieceBytes = 4
	}
	return p
}

func (p *pairWriter) add(source, target []int32) error {
	content := p.out.AvailableBuffer()
	for _, side := range [][]int32{source, target} {
		p.Lengths = append(p.Lengths, uint16(len(side)))
		for _, piece := range side {
			content = binary.LittleEndian.AppendUint32(content, uint32(piece))[:len(content)+p.PieceBytes]
		}
	}
	p.written += int64(len(content))
	_, err := p.out.Write(content)
	return err
}

func (p *pairWriter) finish() error {
	return errors.Join(gob.NewEncoder(p.out).Encode(p.catalogue), binary.Write(p.out, binary.LittleEndian, p.written), p.out.Flush())
}

// pairsPerMark trades a few additions on each read for not keeping every pair's place.
const pairsPerMark = 32

// encodedPairs reads a pair when it is needed, and holds about four bytes of each. A mapped file would instead count as
// resident memory, and kill the process if its disk failed.
type encodedPairs struct {
	catalogue
	file  preparedFile
	marks []int64 // the pieces before every pairsPerMark'th pair
}

// openPairs takes over the file.
func openPairs(file preparedFile) (*encodedPairs, error) {
	e := &encodedPairs{file: file}
	var start int64
	placeBytes := int64(binary.Size(start))
	err := binary.Read(io.NewSectionReader(file, file.Size()-placeBytes, placeBytes), binary.LittleEndian, &start)
	if err == nil && start >= 0 {
		err = gob.NewDecoder(io.NewSectionReader(file, start, file.Size()-start)).Decode(&e.catalogue)
	}
	var pieces int64
	for i, length := range e.Lengths {
		if i%(2*pairsPerMark) == 0 {
			e.marks = append(e.marks, pieces)
		}
		pieces += int64(length)
	}
	if err == nil && (e.PieceBytes != 2 && e.PieceBytes != 4 || pieces*int64(e.PieceBytes) != start) {
		err = errors.New("the encoded pairs are not as their catalogue says")
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return e, nil
}

func (e *encodedPairs) count() int { return len(e.Lengths) / 2 }

func (e *encodedPairs) lengths(i int) (source, target int) {
	return int(e.Lengths[2*i]), int(e.Lengths[2*i+1])
}

func (e *encodedPairs) read(i int) (source, target []int32, err error) {
	before := e.marks[i/pairsPerMark]
	for _, length := range e.Lengths[2*(i-i%pairsPerMark) : 2*i] {
		before += int64(length)
	}
	sourceLength, targetLength := e.lengths(i)
	pieces := make([]int32, sourceLength+targetLength)
	content := make([]byte, len(pieces)*e.PieceBytes)
	if _, err := e.file.ReadAt(content, before*int64(e.PieceBytes)); err != nil {
		return nil, nil, err
	}
	for j, b := range content {
		pieces[j/e.PieceBytes] |= int32(b) << (j % e.PieceBytes * 8)
	}
	return pieces[:sourceLength:sourceLength], pieces[sourceLength:], nil
}
