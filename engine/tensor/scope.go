package tensor

import (
	"math/rand/v2"
	"regexp"
	"runtime"
	"runtime/cgo"
	"slices"
	"unsafe"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/native"
)

// Scope owns every tensor made in it and frees them when it ends. The first error from libtorch ends it too, so
// that model code needs no checks between its lines. A scope belongs to one goroutine.
type Scope struct {
	Backend
	ops         operations
	tape        *tape // on a GPU, after Record or within Beams.Advance
	lesson      Lesson
	random      *rand.PCG
	owned       []Tensor
	spares      []Tensor
	recycles    bool // it keeps spares
	derivatives []cgo.Handle
	padded      []*Layout       // those that hold tensors of the scope
	results     *[2]lib.Ctensor // apart from the scope, as cgo may not be handed memory with Go pointers
	failed      any             // what a derivative panicked with, while C++ was on the stack
}

// Lesson turns a scope to training: dropout is on, and losses add their gradient to Gradients.
type Lesson struct {
	Gradients  *Buffer
	LossWeight float32
	Smoothing  float64   // the share of each label that is spread over all entries
	RDrop      float64   // see Scope.Learn
	Recompute  bool      // see Scope.Recompute
	Seed       [2]uint64 // of the dropout masks
}

// Later is a number that a GPU may still be computing. Calling it waits.
type Later func() (float64, error)

func now(value float64) Later { return func() (float64, error) { return value, nil } }

func total(values []float32) (sum float64) {
	for _, value := range values {
		sum += float64(value)
	}
	return sum
}

type failure struct{ error }

// OutOfMemory reports whether an error says that the device, or the process's limit, has no room.
func OutOfMemory(err error) bool {
	return err != nil && noRoom.MatchString(err.Error())
}

var noRoom = regexp.MustCompile(`out of memory|can't allocate memory|bad_alloc|CUBLAS_STATUS_ALLOC_FAILED`)

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func lastError() error { return native.Error(unsafe.Pointer(lib.GetAndResetLastErr())) }

// Run calls work in a scope without dropout or gradients.
func (b Backend) Run(work func(*Scope)) error { return b.Teach(Lesson{}, work) }

// Teach calls work in a scope that trains.
func (b Backend) Teach(lesson Lesson, work func(*Scope)) (err error) {
	// libtorch keeps its last error and its gradient mode per thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	native.ConfigureThread(b.libtorchThreads())
	s := &Scope{Backend: b, ops: b.operations(), lesson: lesson, results: new([2]lib.Ctensor)}
	if s.GPU != nil && s.training() {
		s.ops = plain{} // only a tape has the derivatives of the GPU's kernels
	}
	s.recycles = b.Fused() && !s.training()
	s.random = rand.NewPCG(lesson.Seed[0], lesson.Seed[1])
	defer lib.AtGradSetEnabled(lib.AtGradSetEnabled(int(flag(s.training()))))
	defer func() {
		for _, spare := range s.spares {
			lib.AtFree(spare.handle)
		}
		for _, derivative := range s.derivatives {
			derivative.Delete()
		}
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	s.Within(func() { work(s) })
	return nil
}

// Within frees the tensors that work makes as soon as it returns.
func (s *Scope) Within(work func()) {
	defer func(kept, padded int) {
		for _, layout := range s.padded[padded:] {
			layout.padded = nil
		}
		for _, t := range s.owned[kept:] {
			s.release(t)
		}
		s.owned, s.padded = s.owned[:kept], s.padded[:padded]
	}(len(s.owned), len(s.padded))
	work()
}

// Only is Within, but keeps the tensor that work returns.
func (s *Scope) Only(work func() Tensor) Tensor {
	var kept Tensor
	before := len(s.owned)
	s.Within(func() {
		kept = work()
		inner := s.owned[before:]
		if i := slices.Index(inner, kept); i >= 0 && kept.made != nil {
			s.owned = slices.Delete(s.owned, before+i, before+i+1)
			return
		}
		// It may be a view of any of the others, which therefore cannot become spares.
		kept = Tensor{scope: s, handle: lib.AtShallowClone(kept.handle)}
		for i := range inner {
			inner[i].made = nil
		}
	})
	s.owned = append(s.owned, kept)
	return kept
}

// Become returns what work makes of t. Outside training, the CPU's kernels free the rest at once, so that the next
// work is given memory that is still in the cache.
func (t Tensor) Become(work func() Tensor) Tensor {
	if s := t.scope; s.recycles {
		return s.Only(work)
	}
	return work()
}

func (s *Scope) training() bool { return s.lesson.Gradients != nil }

func flag(on bool) int32 {
	if on {
		return 1
	}
	return 0
}

func (s *Scope) own(handle lib.Ctensor) Tensor {
	if handle == nil {
		check(lastError())
	}
	t := Tensor{scope: s, handle: handle}
	s.owned = append(s.owned, t)
	return t
}

// adopt owns the result of one of package native's functions.
func (s *Scope) adopt(handle native.Tensor, err error) Tensor {
	check(err)
	return s.own(lib.Ctensor(handle))
}

// call owns the result of one of gotch's generated functions.
func (s *Scope) call(function func(out *lib.Ctensor)) Tensor {
	*s.results = [2]lib.Ctensor{}
	function(&s.results[0])
	return s.own(s.results[0])
}
