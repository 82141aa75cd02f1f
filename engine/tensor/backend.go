// Package tensor is the engine's one wrapper of gotch: tensors that a scope frees, libtorch's errors as Go errors,
// flat parameters, and the operations that models are written in.
//
// Each operation has a plain composition of libtorch calls, which runs on any device, and fused forms for the CPU and the GPU.
package tensor

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/cpuid/v2"
	lib "github.com/sugarme/gotch/libtch"
	"golang.org/x/sync/errgroup"

	"anuvad/engine/cuda"
	"anuvad/engine/native"
)

// Device is CPU or the index of a GPU.
type Device int32

// CPU is the device that every machine has.
const CPU Device = -1

func (d Device) String() string {
	if d == CPU {
		return "cpu"
	}
	return fmt.Sprintf("cuda:%d", int(d))
}

// Backend says where and how to compute.
type Backend struct {
	Device  Device
	BF16    bool        // matrix products round their factors to bf16; weights and their updates stay float32
	Threads int         // how many scopes work side by side; 1 on a GPU
	Team    int         // how many threads share each operation of a scope; 0 unless Wide
	Plain   bool        // never use the fused kernels
	GPU     cuda.Runner // runs the GPU's kernels; nil on the CPU
	Slowed  error       // why a GPU is Plain
}

// Version is libtorch's.
func Version() string { return native.Version() }

// CUDABuild reports whether the loaded libtorch was built for CUDA.
func CUDABuild() bool { return native.HasCUDA() }

// GPUs counts the GPUs that libtorch can use.
func GPUs() int {
	count := int(lib.AtcCudaDeviceCount())
	if lastError() != nil {
		return 0
	}
	return count
}

// Choose resolves a device (auto, cpu, cuda, cuda:N) and a precision (auto, bf16, fp32).
// A GPU that cannot be used is an error.
func Choose(device, precision string, threads int) (Backend, error) {
	b := Backend{Device: CPU, Threads: max(threads, 1)}
	if device != "cpu" && (device != "auto" || GPUs() > 0) {
		gpu, err := findGPU(device)
		if err != nil {
			return b, fmt.Errorf("cannot use device %s: %w", device, err)
		}
		return chooseGPU(gpu, precision)
	}
	// Intel's bf16 instruction is slower than its fp32 one, while AMD's is faster.
	return b.in(precision, cpuHasBF16() && cpuid.CPU.VendorID != cpuid.Intel), nil
}

func chooseGPU(gpu Device, precision string) (Backend, error) {
	b := Backend{Device: gpu, Threads: 1}
	probe := func() error { return b.Run(func(s *Scope) { s.FromFloats([]float32{1}, 1).scale(2).Floats() }) }
	// A driver can list a GPU that this libtorch has no code for, or that another program holds.
	if err := probe(); err != nil {
		return b, fmt.Errorf("cannot use device %s: %w", gpu, err)
	}
	if os.Getenv("ANUVAD_GPU_KERNELS") == "off" {
		b.Plain = true
		return b.in(precision, false), nil
	}
	runner, err := cuda.Open(int(gpu))
	if err != nil {
		return b.in(precision, false).slowed(err), nil
	}
	chosen := b.in(precision, runner.HasBF16).Using(runner)
	// A fault in a kernel spoils the device for libtorch too, until the process ends.
	if chosen.Slowed != nil && probe() != nil {
		return b, fmt.Errorf("cannot use device %s after %w; set ANUVAD_GPU_KERNELS=off to leave it to libtorch", gpu, errors.Unwrap(chosen.Slowed))
	}
	return chosen, nil
}

func (b Backend) in(precision string, bf16Pays bool) Backend {
	b.BF16 = precision == "bf16" || precision == "auto" && bf16Pays
	return b
}

// Wide returns the backend for training a large model on the CPU. Its threads share each operation of one scope, so they
// need one gradient between them and a batch of one sentence uses them all. No packed copy of the weights is kept.
func (b Backend) Wide() Backend {
	if b.Device == CPU && b.GPU == nil {
		b.Threads, b.Team = 1, b.cores()
	}
	return b
}

func (b Backend) cores() int { return max(b.Threads, b.Team) }

// libtorchThreads is 1 where the products are ours: libtorch's idle threads spin, and would take their cores.
func (b Backend) libtorchThreads() int {
	if b.Fused() {
		return 1
	}
	return max(b.Team, 1)
}

// share calls work for 0 to count-1, on the given number of threads.
func share(threads, count int, work func(i int)) {
	if threads <= 1 {
		for i := range count {
			work(i)
		}
		return
	}
	var next atomic.Int64
	take := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var group sync.WaitGroup
	for range min(threads, count) - 1 {
		group.Go(take)
	}
	take()
	group.Wait()
}

func findGPU(name string) (Device, error) {
	if name == "auto" || name == "cuda" {
		name = "cuda:0"
	}
	digits, isCUDA := strings.CutPrefix(name, "cuda:")
	index, err := strconv.Atoi(digits)
	switch {
	case !isCUDA || err != nil || index < 0:
		return 0, errors.New("devices are auto, cpu, cuda and cuda:N")
	case !CUDABuild():
		return 0, errors.New("this libtorch is a CPU build; rebuild with `make build CUDA=12` or CUDA=13")
	case index >= GPUs():
		return 0, fmt.Errorf("libtorch sees %d GPUs; check nvidia-smi and CUDA_VISIBLE_DEVICES", GPUs())
	}
	return Device(index), nil
}

// Precision is "bf16" or "fp32".
func (b Backend) Precision() string {
	if b.BF16 {
		return "bf16"
	}
	return "fp32"
}

func (b Backend) operations() operations {
	switch {
	case b.Plain:
		return plain{}
	case b.GPU != nil:
		return onGPU{}
	}
	return b.cpuOperations()
}

// Fused reports whether the CPU's fused kernels compute.
func (b Backend) Fused() bool { return b.GPU == nil && b.operations() != plain{} }

// IgnoresBatch reports whether a row's result is the same, to the bit, in any batch. Heads that do not fill whole vectors
// go to libtorch, whose sums depend on the padding.
func (b Backend) IgnoresBatch(headSize int) bool { return b.Fused() && !ragged(headSize) }

// Kernels names the code that computes on the CPU: "avx512-bf16", "avx512", "avx2" or "portable".
func (b Backend) Kernels() string {
	switch {
	case b.operations() == plain{}:
		return "portable"
	case b.BF16:
		return "avx512-bf16"
	case cpuHasAVX512():
		return "avx512"
	}
	return "avx2"
}

// Spread calls work for 0 to count-1, on at most Threads goroutines at once, and returns the first error.
func (b Backend) Spread(count int, work func(i int) error) error {
	if count == 1 {
		return work(0)
	}
	var group errgroup.Group
	group.SetLimit(b.Threads)
	for i := range count {
		group.Go(func() error { return work(i) })
	}
	return group.Wait()
}
