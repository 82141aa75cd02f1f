package weights

import (
	"archive/zip"
	"io"
	"strings"
	"testing"
)

// wantWholeOrRefused checks that a file is refused by name, or gives as many numbers as its shape promises.
func wantWholeOrRefused(t *testing.T, contents string) {
	shape, values, err := reader(t)(contents)
	count := 1
	for _, size := range shape {
		count *= size
	}
	switch {
	case err != nil && !strings.Contains(err.Error(), "checkpoint"):
		t.Fatalf("%q does not name the file", err)
	case err == nil && (len(values) != count || count > mostSharing*len(contents)):
		t.Fatalf("%d bytes gave %d values of shape %v", len(contents), len(values), shape)
	}
}

func FuzzWeightFile(f *testing.F) {
	for _, contents := range formats {
		f.Add(contents)
	}
	f.Fuzz(wantWholeOrRefused)
}

// Few changes to a whole file get past its lengths and checksums, so the next two targets put those right.

func FuzzSafetensorsHeader(f *testing.F) {
	f.Add(`{"w":{"dtype":"F32","shape":[2,3],"data_offsets":[0,24]}}`)
	f.Add(`{"__metadata__":{"a":"b"},"v":{"dtype":"I8","shape":[12],"data_offsets":[0,12]},"w":{"dtype":"BF16","shape":[6],"data_offsets":[12,24]}}`)
	f.Fuzz(func(t *testing.T, header string) { wantWholeOrRefused(t, packed(uint64(len(header)))+header+byRows) })
}

func FuzzTorchPickle(f *testing.F) {
	for _, w := range []string{torchMatrix("FloatStorage"), torchTensor("HalfStorage", "0", 1, sizes(2, 2), sizes(1, 4))} {
		f.Add(pickled(dictionary(text("w"), w)))
	}
	f.Fuzz(func(t *testing.T, pickle string) {
		wantWholeOrRefused(t, zipped(zip.Store, map[string]string{"data.pkl": pickle, "data/0": byRows}))
	})
}

func FuzzPickle(f *testing.F) {
	for _, contents := range formats {
		if contents[0] == opProtocol && contents[8] != '{' {
			f.Add(contents)
		}
	}
	f.Fuzz(func(t *testing.T, pickle string) {
		arrays, _ := listCheckpoint(io.NewSectionReader(strings.NewReader(pickle), 0, int64(len(pickle))), nil)
		for name, a := range arrays {
			if count, _, ok := a.extent(); ok {
				if values, err := a.floats(); count > len(pickle) || err == nil && len(values) != count {
					t.Fatalf("%q has %d values, and its shape is %v", name, len(values), a.shape)
				}
			}
		}
	})
}
