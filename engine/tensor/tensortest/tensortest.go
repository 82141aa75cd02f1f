// Package tensortest serves the tests of code that is written on package tensor.
package tensortest

import (
	"errors"
	"os"
	"slices"

	"anuvad/engine/cuda/cudatest"
	"anuvad/engine/tensor"
)

// T is what testing.T and rapid.T have in common.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Reference is the backend that the others are held to.
var Reference = tensor.Backend{Device: tensor.CPU, Threads: 1, Plain: true}

// Backends lists every other way in which the CPU computes, the GPU's kernels among them, or else those of the device that
// $ANUVAD_TEST_DEVICE names.
func Backends(t T) []tensor.Backend {
	backends := []tensor.Backend{
		{Device: tensor.CPU, Threads: 2},
		{Device: tensor.CPU, Threads: 2, BF16: true},
		{Device: tensor.CPU, Threads: 2, BF16: true, Plain: true},
		{Device: tensor.CPU, Threads: 1, Team: 2},
		{Device: tensor.CPU, Threads: 1, Team: 2, BF16: true},
		{Device: tensor.CPU, Threads: 1, GPU: cudatest.Emulator{}},
	}
	if device := os.Getenv("ANUVAD_TEST_DEVICE"); device != "" {
		backends = nil
		for _, precision := range []string{"fp32", "auto"} {
			backend, err := tensor.Choose(device, precision, 1)
			Must(t, errors.Join(err, backend.Slowed))
			plain := backend
			plain.Plain = true
			backends = append(backends, backend, plain)
		}
	}
	return backends
}

// Must ends the test on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Wait returns a number once it is known.
func Wait(t T, later tensor.Later) float64 {
	t.Helper()
	value, err := later()
	Must(t, err)
	return value
}

// Allocate gives a set its first values, and frees it with the test.
func Allocate(t T, set *tensor.Parameters, backend tensor.Backend, seed uint64) {
	t.Helper()
	Must(t, set.Allocate(backend))
	t.Cleanup(set.Close)
	Must(t, set.Initialise(seed))
}

// Gradient runs work in a scope that trains, and returns the gradient that it adds.
func Gradient(t T, set *tensor.Parameters, lossWeight float32, work func(*tensor.Scope)) []float32 {
	t.Helper()
	return GradientIn(t, set, tensor.Lesson{LossWeight: lossWeight}, work)
}

// GradientIn is Gradient, for any lesson.
func GradientIn(t T, set *tensor.Parameters, lesson tensor.Lesson, work func(*tensor.Scope)) []float32 {
	t.Helper()
	gradients, err := set.NewBuffer()
	Must(t, err)
	defer gradients.Close()
	lesson.Gradients = gradients
	Must(t, set.Backend().Teach(lesson, work))
	return Copy(t, gradients)
}

// Copy returns the present values of a buffer or a set of parameters.
func Copy(t T, from interface{ Values() ([]float32, error) }) []float32 {
	t.Helper()
	values, err := from.Values()
	Must(t, err)
	return slices.Clone(values)
}

// Tolerance is the relative error that a backend's rounding may cause.
func Tolerance(backend tensor.Backend) float64 {
	if backend.BF16 {
		return 0.1
	}
	return 1e-4
}

// Agree ends the test unless got is within a relative error of want.
func Agree(t T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	if relative := tensor.RelativeError(got, want); !(relative <= tolerance) {
		t.Fatalf("%s: relative error %.3g, want at most %g", what, relative, tolerance)
	}
}
