package weights

import (
	"fmt"
	"io"
	"slices"
)

// array is where some numbers are in a file. They are read only when asked for.
type array struct {
	kind           kind
	shape, strides []int
	offset         int // like the strides, in numbers
	storage        storage
}

// storage is the bytes of one or more arrays.
type storage interface {
	io.ReaderAt
	Size() int64
}

// rowMajor returns the strides of an array whose last index changes fastest.
func rowMajor(shape []int) []int {
	strides, stride := make([]int, len(shape)), 1
	for i, size := range slices.Backward(shape) {
		strides[i], stride = stride, stride*size
	}
	return strides
}

// extent counts the array's numbers, and those of the storage from its first to its last. It is not ok if the storage
// has fewer. It divides where it might multiply, so that no size can overflow.
func (a array) extent() (count, span int, ok bool) {
	stored := int(a.storage.Size()) / a.kind.size()
	if a.offset < 0 || a.offset >= stored || len(a.strides) != len(a.shape) {
		return 0, 0, false
	}
	count, span, room := 1, 1, stored-a.offset
	for i, size := range a.shape {
		if size < 1 || size > room/count || a.strides[i] < 0 || size > 1 && a.strides[i] > (room-span)/(size-1) {
			return 0, 0, false
		}
		count, span = count*size, span+(size-1)*a.strides[i]
	}
	return count, span, true
}

func (a array) floats() ([]float32, error) {
	count, span, _ := a.extent()
	data := make([]byte, span*a.kind.size())
	if _, err := a.storage.ReadAt(data, int64(a.offset*a.kind.size())); err != nil {
		return nil, fmt.Errorf("it is damaged or incomplete (%w): fetch the file again", err)
	}
	stored, err := a.kind.decode(data)
	if err != nil || slices.Equal(a.strides, rowMajor(a.shape)) {
		return stored, err
	}
	return gather(make([]float32, 0, count), stored, a.shape, a.strides), nil
}

// gather appends a strided array's values in row-major order.
func gather(values, stored []float32, shape, strides []int) []float32 {
	if len(shape) == 0 {
		return append(values, stored[0])
	}
	for i := range shape[0] {
		values = gather(values, stored[i*strides[0]:], shape[1:], strides[1:])
	}
	return values
}
