package tensor

import (
	"unsafe"

	lib "github.com/sugarme/gotch/libtch"
	"golang.org/x/sys/unix"

	"anuvad/engine/cuda"
)

// Buffer is a flat float32 tensor that outlives scopes: all weights, all gradients, or one of Adam's moments.
type Buffer struct {
	backend Backend
	handle  lib.Ctensor
	size    int
	address cuda.Pointer
	host    []float32 // the same memory, on the CPU
}

// NewBuffer makes a buffer of zeros, which the caller must Close.
func (b Backend) NewBuffer(size int) (*Buffer, error) {
	buffer := &Buffer{backend: b, size: size}
	return buffer, b.Run(func(s *Scope) {
		all := s.Empty(size)
		buffer.handle, buffer.address = lib.AtShallowClone(all.handle), all.address()
		if b.Device == CPU {
			buffer.host = unsafe.Slice((*float32)(lib.AtDataPtr(buffer.handle)), size)
			preferHugePages(buffer.host)
		}
		all.unary(lib.AtgZero_)
	})
}

// preferHugePages saves a large buffer most of its page faults. It is only advice, which the system may refuse.
func preferHugePages(values []float32) {
	const page = 1 << 21
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values))
	if first := int(-uintptr(unsafe.Pointer(&values[0])) % page); len(bytes)-first >= page {
		_ = unix.Madvise(bytes[first:][:(len(bytes)-first)/page*page], unix.MADV_HUGEPAGE)
	}
}

// Close frees the buffer.
func (b *Buffer) Close() {
	lib.AtFree(b.handle)
	b.handle, b.host = nil, nil
}

func (b *Buffer) in(s *Scope) Tensor { return Tensor{scope: s, handle: b.handle} }

// Values returns the contents, to be read before the buffer next changes.
func (b *Buffer) Values() (values []float32, err error) {
	if b.host != nil {
		return b.host, nil
	}
	err = b.backend.Run(func(s *Scope) { values = b.in(s).Floats() })
	return values, err
}

// Edit lets change rewrite the contents.
func (b *Buffer) Edit(change func(values []float32) error) error {
	values, err := b.Values()
	if err != nil {
		return err
	}
	if err := change(values); err != nil || b.host != nil {
		return err
	}
	return b.backend.Run(func(s *Scope) { b.in(s).Set(s.FromFloats(values, b.size)) })
}
