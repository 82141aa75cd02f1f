package worker

import (
	"bytes"
	"errors"
	"testing"
)

func FuzzEncodedPairs(f *testing.F) {
	for _, limit := range []int{100, 100_000} {
		var content bytes.Buffer
		writer := newPairWriter(&content, limit)
		if err := errors.Join(writer.add([]int32{1, 2}, []int32{3}), writer.add(nil, []int32{99}), writer.finish()); err != nil {
			f.Fatal(err)
		}
		f.Add(content.Bytes())
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		pairs, err := openPairs(inMemory(content))
		if err != nil {
			return
		}
		for i := range pairs.count() {
			if _, _, err := pairs.read(i); err != nil {
				t.Fatalf("the file opened, but its pair %d cannot be read: %v", i, err)
			}
		}
	})
}
