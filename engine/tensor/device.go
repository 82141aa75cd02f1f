package tensor

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/klauspost/cpuid/v2"
	lib "github.com/sugarme/gotch/libtch"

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

// Version is libtorch's.
func Version() string { return native.Version() }

// CUDABuild reports whether the loaded libtorch was built for CUDA.
func CUDABuild() bool { return native.HasCUDA() }

// GPUs counts the GPUs that libtorch can use.
func GPUs() int {
	runtime.LockOSThread() // gotch keeps the last error by thread
	defer runtime.UnlockOSThread()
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
	return b.withPrecision(precision, cpuHasBF16() && cpuid.CPU.VendorID != cpuid.Intel), nil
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

func chooseGPU(gpu Device, precision string) (Backend, error) {
	b := Backend{Device: gpu, Threads: 1}
	probe := func() error { return b.Run(func(s *Scope) { s.FromFloats([]float32{1}, 1).scale(2).Floats() }) }
	// A driver can list a GPU that this libtorch has no code for, or that another program holds.
	if err := probe(); err != nil {
		return b, fmt.Errorf("cannot use device %s: %w", gpu, err)
	}
	if os.Getenv("ANUVAD_GPU_KERNELS") == "off" {
		b.Plain = true
		return b.withPrecision(precision, false), nil
	}
	runner, err := cuda.Open(int(gpu))
	if err != nil {
		return b.withPrecision(precision, false).slowed(err), nil
	}
	chosen := b.withPrecision(precision, runner.HasBF16).Using(runner)
	// A fault in a kernel spoils the device for libtorch too, until the process ends.
	if chosen.Slowed != nil && probe() != nil {
		return b, fmt.Errorf("cannot use device %s after %w; set ANUVAD_GPU_KERNELS=off to leave it to libtorch", gpu, errors.Unwrap(chosen.Slowed))
	}
	return chosen, nil
}

func (b Backend) withPrecision(precision string, bf16Pays bool) Backend {
	b.BF16 = precision == "bf16" || precision == "auto" && bf16Pays
	return b
}

func (b Backend) slowed(why error) Backend {
	b.Plain, b.Slowed = true, fmt.Errorf("%s computes with libtorch alone, which is slower, as anuvad's kernels failed there: %w", b.Device, why)
	return b
}
