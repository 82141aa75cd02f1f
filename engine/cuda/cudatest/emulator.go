// Package cudatest runs the GPU's kernels on the CPU, so that every machine tests them.
package cudatest

// #cgo CXXFLAGS: -std=c++23 -fno-strict-aliasing
// #include <stdint.h>
// const char *emulate(const char *kernel, int x, int y, uint64_t *arguments, int count, int reads, int writes);
import "C"

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"unsafe"

	"anuvad/engine/cuda"
)

// Emulator is a cuda.Runner whose memory is the host's. It is as unkind as a GPU may be: scratch starts as NaN, and
// a graph's launches run in the last order that their waits allow.
type Emulator struct{}

var oneAtATime sync.Mutex

// Run runs a program to its end.
func (Emulator) Run(p *cuda.Program) (cuda.Result, error) {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	memory := slices.Repeat([]float32{float32(math.NaN())}, p.Size()/4+1)
	base := unsafe.Pointer(&memory[0])
	copy(unsafe.Slice((*byte)(base), p.Size()), p.Inputs)
	for _, index := range order(p) {
		l := p.Placed(index, cuda.Pointer(uintptr(base)))
		name, arguments := append([]byte(l.Kernel), 0), l.Arguments
		if fault := C.emulate((*C.char)(unsafe.Pointer(&name[0])), C.int(l.Blocks[0]), C.int(l.Blocks[1]),
			(*C.uint64_t)(&arguments[0]), C.int(l.Count), C.int(l.Reads), C.int(l.Writes)); fault != nil {
			return nil, fmt.Errorf("kernel %s: %s", l.Kernel, C.GoString(fault))
		}
	}
	offset, words := p.OutputAt()
	return func() ([]float32, error) { return memory[offset/4:][:words], nil }, nil
}

func order(p *cuda.Program) (launches []int) {
	waits, done := p.Waits(), make([]bool, len(p.Launches))
	var add func(index int)
	add = func(index int) {
		if done[index] {
			return
		}
		for _, earlier := range slices.Backward(waits[index]) {
			add(earlier)
		}
		launches, done[index] = append(launches, index), true
	}
	for index := range slices.Backward(p.Launches) {
		add(index)
	}
	return launches
}
