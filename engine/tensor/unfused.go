//go:build !(goexperiment.simd && amd64 && !go1.28)

package tensor

type packing struct{}

func (*packing) free() {}

func cpuHasBF16() bool { return false }

func cpuHasAVX512() bool { return false }

func ragged(int) bool { return true }

func (Backend) cpuOperations() operations { return plain{} }
