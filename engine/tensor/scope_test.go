package tensor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

func TestLibtorchErrorsEndTheScope(t *testing.T) {
	err := Reference.Run(func(s *tensor.Scope) {
		s.Empty(2, 3).Add(s.Empty(2, 4))
		t.Error("the scope went on")
	})
	if err == nil || !strings.Contains(err.Error(), "must match") || strings.Contains(err.Error(), "frame #") {
		t.Fatalf("got %v, want libtorch's message alone", err)
	}
	Must(t, Reference.Run(func(s *tensor.Scope) { s.Empty(1).Floats() }))
}

func residentMB(t *testing.T) int {
	statm, err := os.ReadFile("/proc/self/statm")
	Must(t, err)
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	Must(t, err)
	return resident * os.Getpagesize() >> 20
}

func TestScopesFreeTheirTensorsEvenOnError(t *testing.T) {
	megabyte, before := make([]float32, 1<<18), residentMB(t)
	for range 300 {
		_ = Reference.Run(func(s *tensor.Scope) { s.FromFloats(megabyte, len(megabyte)).Add(s.Empty(3)) })
	}
	Must(t, Reference.Run(func(s *tensor.Scope) {
		for range 300 {
			s.Within(func() { s.FromFloats(megabyte, len(megabyte)) })
		}
	}))
	if grown := residentMB(t) - before; grown > 100 {
		t.Fatalf("memory grew by %d MB", grown)
	}
}

func TestAGPUThatCannotBeUsedIsAnError(t *testing.T) {
	for _, device := range []string{fmt.Sprint("cuda:", tensor.GPUs()), "cuda:-1", "gpu", "0"} {
		if backend, err := tensor.Choose(device, "auto", 1); err == nil || !strings.Contains(err.Error(), device) {
			t.Errorf("%s gave %+v, %v", device, backend, err)
		}
	}
}

func TestWhatOnlyKeepsIsNotHandedOutAgain(t *testing.T) {
	Must(t, tensor.Backend{Device: tensor.CPU, Threads: 1}.Run(func(s *tensor.Scope) {
		filled := func(value float32) tensor.Tensor {
			x := s.Empty(2, 1)
			x.Set(s.FromFloats([]float32{value}, 1))
			return x
		}
		whole, view := s.Only(func() tensor.Tensor { return filled(1) }), s.Only(func() tensor.Tensor { return filled(2).Rows(0, 1) })
		filled(3)
		if got := append(whole.Floats(), view.Floats()...); !slices.Equal(got, []float32{1, 1, 2}) {
			t.Errorf("the kept values became %v", got)
		}
	}))
}

func TestOpenMPLeavesNoFileBehind(t *testing.T) {
	Must(t, Reference.Run(func(s *tensor.Scope) { s.Zeros(1 << 20).Floats() }))
	if left, err := filepath.Glob(fmt.Sprintf("/dev/shm/__KMP_REGISTERED_LIB_%d_*", os.Getpid())); len(left) > 0 || err != nil {
		t.Error(left, err)
	}
}
