// Package cuda runs anuvad's own kernels on an NVIDIA GPU. Work is first written down as a Program, in pure Go. A
// program that comes again is replayed as one CUDA graph, so that a small model does not wait on hundreds of launches.
//
// The kernels are compiled at run time, by the NVRTC that comes with libtorch: building needs nothing of CUDA.
package cuda

import (
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// Threads is the size of every block, as in kernels/0_common.cu.
const Threads = 256

// Runner is a GPU, or what stands in for one in tests.
type Runner interface {
	// Run starts a program after all that was started before it, libtorch's work too, and does not wait for it.
	Run(p *Program) (Result, error)
}

// Result waits for a program, and returns its Output.
type Result func() ([]float32, error)

// Pointer is an address on the GPU, or a place in a program's own memory. As an argument, the launch only reads it.
type Pointer uint64

// Into is an argument that the launch writes.
type Into Pointer

const (
	inInputs  Pointer = 1 << 61
	inScratch Pointer = 1 << 62
)

const mostArguments = 16

// Launch is one call of a kernel.
type Launch struct {
	Kernel        string
	Blocks        [2]int
	Arguments     [mostArguments]uint64 // a 32-bit one is the low half
	Count         int
	Reads, Writes uint16 // a bit for each argument
}

// Program is launches, with the values that they are sent and the memory that they work in.
type Program struct {
	Launches []Launch
	Inputs   []byte
	// Repeats says that the same launches will come again with other inputs, and so are worth a graph.
	Repeats bool

	scratch, outputWords int
	output               Pointer
}

func aligned(bytes int) int { return (bytes + 255) &^ 255 }

// Scratch returns unset room for 32-bit values, until the program ends.
func (p *Program) Scratch(words int) Pointer {
	place := inScratch | Pointer(p.scratch)
	p.scratch += aligned(4 * words)
	return place
}

// Output is Scratch that comes back as the Result. A program has one at most.
func (p *Program) Output(words int) Pointer {
	p.output, p.outputWords = p.Scratch(words), words
	return p.output
}

// Send copies values into the program's inputs.
func Send[T bool | int32 | uint64 | float32](p *Program, values ...T) Pointer {
	place, size := inInputs|Pointer(len(p.Inputs)), len(values)*int(unsafe.Sizeof(values[0]))
	p.Inputs = append(p.Inputs, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), size)...)
	p.Inputs = append(p.Inputs, make([]byte, -size&15)...)
	return place
}

// Each is a grid with a thread for each of count things.
func Each(count int) [2]int { return [2]int{(count + Threads - 1) / Threads, 1} }

// WarpEach is a grid with a warp for each of count things.
func WarpEach(count int) [2]int { return Each(32 * count) }

// Launch adds a call of a kernel. A float64 arrives as a float, and a bool as an int.
func (p *Program) Launch(kernel string, blocks [2]int, arguments ...any) {
	l := Launch{Kernel: kernel, Blocks: blocks, Count: len(arguments)}
	for i, argument := range arguments {
		switch value := argument.(type) {
		case Pointer:
			l.Arguments[i], l.Reads = uint64(value), l.Reads|1<<i
		case Into:
			l.Arguments[i], l.Writes = uint64(value), l.Writes|1<<i
		case int:
			l.Arguments[i] = uint64(value)
		case float64:
			l.Arguments[i] = uint64(math.Float32bits(float32(value)))
		case bool:
			if value {
				l.Arguments[i] = 1
			}
		default:
			panic(fmt.Sprintf("argument %d of %s is of no type that a kernel takes", i, kernel))
		}
	}
	p.Launches = append(p.Launches, l)
}

// Size is the bytes that the program works in: its inputs, and then its scratch.
func (p *Program) Size() int { return aligned(len(p.Inputs)) + p.scratch }

// OutputAt says where in those bytes the output starts, and how many values it has.
func (p *Program) OutputAt() (offset, words int) { return int(p.locate(p.output, 0)), p.outputWords }

func (p *Program) locate(place, base Pointer) Pointer {
	switch {
	case place&inInputs != 0:
		return base + place&^inInputs
	case place&inScratch != 0:
		return base + Pointer(aligned(len(p.Inputs))) + place&^inScratch
	}
	return place
}

// Placed returns a launch with true addresses, given that of the program's memory.
func (p *Program) Placed(index int, base Pointer) Launch {
	l := p.Launches[index]
	for i := range l.Count {
		if (l.Reads|l.Writes)>>i&1 != 0 {
			l.Arguments[i] = uint64(p.locate(Pointer(l.Arguments[i]), base))
		}
	}
	return l
}

// Waits lists for each launch the earlier ones that must end before it starts. Launches that share memory must name it
// by the same pointer.
func (p *Program) Waits() [][]int {
	type use struct{ writer, readers []int }
	uses, waits := map[uint64]use{}, make([][]int, len(p.Launches))
	for index, l := range p.Launches {
		for i, place := range l.Arguments[:l.Count] {
			if place == 0 || (l.Reads|l.Writes)>>i&1 == 0 {
				continue
			}
			u := uses[place]
			waits[index] = append(waits[index], u.writer...)
			if l.Writes>>i&1 != 0 {
				waits[index], uses[place] = append(waits[index], u.readers...), use{writer: []int{index}}
			} else {
				uses[place] = use{u.writer, append(u.readers, index)}
			}
		}
		slices.Sort(waits[index])
		waits[index] = slices.DeleteFunc(slices.Compact(waits[index]), func(other int) bool { return other == index })
	}
	return waits
}
