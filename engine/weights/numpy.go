package weights

import (
	"bytes"
	"io"
	"slices"

	"golang.org/x/text/encoding/charmap"
)

func numpyArray(data, dtype, shape any, columnMajor bool) array {
	byteOrder, code := at(asTuple(asObject(dtype).state), 1), at(asObject(dtype).arguments, 0)
	a := array{kind: kindNamed(asString(byteOrder) + asString(code)), shape: asSizes(shape), storage: asStorage(data)}
	if encoded := asObject(data); encoded.maker == "_codecs.encode" {
		a.storage = latin1{asStorage(at(encoded.arguments, 0))}
	}
	a.strides = rowMajor(a.shape)
	if columnMajor {
		reversed := slices.Clone(a.shape)
		slices.Reverse(reversed)
		a.strides = rowMajor(reversed)
		slices.Reverse(a.strides)
	}
	return a
}

// latin1 is bytes as Python 3 pickles them at protocol 2: text with a character for each. Its Size is the text's,
// which is up to twice theirs.
type latin1 struct{ storage }

func (l latin1) ReadAt(into []byte, offset int64) (int, error) {
	text, err := io.ReadAll(io.NewSectionReader(l.storage, 0, l.Size()))
	if err != nil {
		return 0, err
	}
	data, err := charmap.ISO8859_1.NewEncoder().Bytes(text)
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(into, offset)
}
