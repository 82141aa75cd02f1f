// Package tensor is the engine's one wrapper of gotch: tensors that a scope frees, libtorch's errors as Go errors,
// flat parameters, and the operations that models are written in.
//
// Each operation has a plain composition of libtorch calls, which runs on any device, and fused forms for the CPU and the GPU.
package tensor

import "anuvad/engine/cuda"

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
