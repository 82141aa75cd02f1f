package tensor

import (
	"errors"
	"math/bits"
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/cuda"
)

// onGPU runs each operation as a few of package cuda's kernels, over float32 activations, with its derivative written out.
// In a step of training or of Beams, all go on one tape. Elsewhere each is a program of its own on libtorch's tensors.
type onGPU struct{ plain }

// tape is a step as one program, which libtorch has no part in.
type tape struct {
	program     *cuda.Program
	matrices    map[lib.Ctensor]*matrix
	derivatives []func()
}

func newTape(p *cuda.Program) *tape {
	return &tape{program: p, matrices: map[lib.Ctensor]*matrix{}}
}

// matrix is activations as the kernels see them.
type matrix struct {
	values, gradient cuda.Pointer
	rows, width      int
}

// Record promises that the rest of the scope calls only what operations.go has, up to a CrossEntropy. A GPU can then
// replay a training step as one graph. Any other use of those tensors is an error.
func (s *Scope) Record() {
	if _, ok := s.operations().(onGPU); ok && s.training() && !s.lesson.Recompute && s.lesson.RDrop == 0 {
		const usualLaunches, usualInputs = 384, 1 << 17
		program := &cuda.Program{Repeats: true, Launches: make([]cuda.Launch, 0, usualLaunches), Inputs: make([]byte, 0, usualInputs)}
		s.ops, s.tape = onGPU{}, newTape(program)
	}
}

// bucket rounds a count up in training, so that few shapes, and so few graphs, serve all batches.
func (s *Scope) bucket(count int) int {
	if !s.training() {
		return count
	}
	step := max(64, 1<<bits.Len(uint(count))/16)
	return (count + step - 1) / step * step
}

func (s *Scope) program() *cuda.Program {
	if s.tape == nil {
		return new(cuda.Program)
	}
	return s.tape.program
}

// end ends an operation: it runs the program or, on a tape, keeps the derivative for later.
func (s *Scope) end(p *cuda.Program, out *matrix, derivative func()) {
	if s.tape == nil {
		s.run(p)
		return
	}
	s.tape.derivatives = append(s.tape.derivatives, func() {
		if out.gradient != 0 {
			derivative()
		}
	})
}

func (s *Scope) run(p *cuda.Program) cuda.Result {
	result, err := s.GPU.Run(p)
	check(err)
	return result
}

func (s *Scope) blankMatrix(rows, width int) (Tensor, *matrix) {
	if s.tape == nil {
		t := s.Empty(rows, width)
		return t, &matrix{values: t.address(), rows: rows, width: width}
	}
	t, m := s.own(lib.AtNewTensor()), &matrix{values: s.tape.program.Scratch(rows * width), rows: rows, width: width}
	s.tape.matrices[t.handle] = m
	return t, m
}

func (t Tensor) matrix() *matrix {
	if tape := t.scope.tape; tape != nil {
		if m := tape.matrices[t.handle]; m != nil {
			return m
		}
		if t.scope.training() { // its gradient would be lost
			check(errors.New("a recorded scope was given a tensor of libtorch's"))
		}
	}
	shape := t.Shape()
	return &matrix{values: t.as(float32Kind).unary(lib.AtgContiguous).address(), rows: shape[0], width: shape[1]}
}

func (t Tensor) address() cuda.Pointer { return cuda.Pointer(uintptr(lib.AtDataPtr(t.handle))) }

// gradientIn returns where the matrix's gradient goes, and whether to add to what is there.
func (m *matrix) gradientIn(p *cuda.Program) (into cuda.Into, add bool) {
	if add = m.gradient != 0; !add && m.values != 0 {
		m.gradient = p.Scratch(m.rows * m.width)
	}
	return cuda.Into(m.gradient), add
}

func (p *Parameter) within(b *Buffer) cuda.Pointer { return b.address + cuda.Pointer(4*p.offset) }

func (p *Parameter) address() cuda.Pointer { return p.within(p.set.weights) }

func (s *Scope) gradientAddress(p *Parameter) cuda.Into {
	return cuda.Into(p.within(s.lesson.Gradients))
}

// sendPadded sends values, and then the filler up to a length.
func sendPadded(p *cuda.Program, values []int32, length int, filler int32) cuda.Pointer {
	return cuda.Send(p, slices.Concat(values, slices.Repeat([]int32{filler}, length-len(values)))...)
}

// sendInverse sends, for each of count targets, the list of the places that name it. The backward pass then sums over
// a list, where adding from each place would need atomics, whose order varies.
func (s *Scope) sendInverse(p *cuda.Program, places []int32, count int) (starts, lists cuda.Pointer) {
	bounds, sorted := make([]int32, count+2), make([]int32, s.bucket(len(places)))
	for _, target := range places {
		bounds[target+2]++
	}
	for i := range bounds[1:] {
		bounds[i+1] += bounds[i]
	}
	for place, target := range places {
		sorted[bounds[target+1]] = int32(place)
		bounds[target+1]++
	}
	return cuda.Send(p, bounds[:count+1]...), cuda.Send(p, sorted...)
}

// sendMask sends the key of a new dropout mask.
func (s *Scope) sendMask(p *cuda.Program, rate float64) cuda.Pointer {
	if rate == 0 {
		return 0
	}
	return cuda.Send(p, s.random.Uint64())
}
