package tensor_test

import (
	"slices"
	"testing"

	"anuvad/engine/cuda"
	"anuvad/engine/cuda/cudatest"
	"anuvad/engine/tensor"
)

// forgetful is a GPU that skips one kernel.
type forgetful struct{ kernel string }

func (f forgetful) Run(p *cuda.Program) (cuda.Result, error) {
	p.Launches = slices.DeleteFunc(p.Launches, func(l cuda.Launch) bool { return l.Kernel == f.kernel })
	return cudatest.Emulator{}.Run(p)
}

func TestAGPUWhoseKernelsAreWrongIsLeftToLibtorch(t *testing.T) {
	for _, bf16 := range []bool{false, true} {
		for _, kernel := range []string{"", "embed_backward", "sum_rows", "attend_backward_keys", "adam", "likeliest", "choose", "inherit", "set_rows"} {
			b := tensor.Backend{Device: tensor.CPU, Threads: 1, BF16: bf16}.Using(forgetful{kernel})
			if wrong := kernel != ""; b.Plain != wrong || (b.Slowed != nil) != wrong || (b.GPU == nil) != wrong {
				t.Errorf("without %q: %+v", kernel, b)
			}
		}
	}
}
