// Package native makes the few calls into libtorch that gotch does not bind. Its setup folder installs the libraries.
package native

// #cgo CXXFLAGS: -std=c++23 -g
// #cgo LDFLAGS: -ltorch_cpu -lc10 -ldl -lrt
// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"errors"
	"runtime/cgo"
	"strings"
	"unsafe"
)

// Tensor is one of gotch's tensor handles.
type Tensor = unsafe.Pointer

func init() { C.anuvad_configure_process() }

// Version is that of the libtorch that the program was compiled against.
func Version() string { return C.GoString(C.anuvad_libtorch_version()) }

// HasCUDA reports whether the loaded libtorch is a CUDA build.
func HasCUDA() bool { return C.anuvad_has_cuda() != 0 }

// ConfigureThread says how many threads share libtorch's work for the calling one.
func ConfigureThread(threads int) { C.anuvad_configure_thread(C.int(threads)) }

// Error frees a C error message and returns it, without the C++ stack trace that libtorch appends.
func Error(message unsafe.Pointer) error {
	if message == nil {
		return nil
	}
	defer C.free(message)
	text, _, _ := strings.Cut(C.GoString((*C.char)(message)), "\nException raised from")
	return errors.New("libtorch: " + strings.TrimSpace(text))
}

// FillBernoulli sets each element to 1 with the given probability and to 0 otherwise, from a generator of its own.
func FillBernoulli(tensor Tensor, probability float64, seed uint64) error {
	return Error(unsafe.Pointer(C.anuvad_fill_bernoulli(tensor, C.double(probability), C.uint64_t(seed))))
}

// SetGradient makes autograd add a leaf's gradients into the given tensor.
func SetGradient(leaf, gradient Tensor) error {
	return Error(unsafe.Pointer(C.anuvad_set_gradient(leaf, gradient)))
}

// Backward propagates the gradient of a tensor to everything that it was computed from.
func Backward(tensor, gradient Tensor) error {
	return Error(unsafe.Pointer(C.anuvad_backward(tensor, gradient)))
}

// Derivative fills results with a new handle to each input's gradient, given the output's, and reports success.
// It is called from C++, so it must not panic.
type Derivative func(gradient Tensor, results []Tensor) bool

// Attach tells autograd that output was computed from inputs. derivative holds a Derivative.
func Attach(output Tensor, inputs []Tensor, derivative cgo.Handle) error {
	return Error(unsafe.Pointer(C.anuvad_attach(output, unsafe.SliceData(inputs), C.int(len(inputs)), C.uintptr_t(derivative))))
}

//export anuvadDerive
func anuvadDerive(derivative C.uintptr_t, gradient unsafe.Pointer, results *unsafe.Pointer, count C.int) C.int {
	if cgo.Handle(derivative).Value().(Derivative)(gradient, unsafe.Slice(results, count)) {
		return 1
	}
	return 0
}
