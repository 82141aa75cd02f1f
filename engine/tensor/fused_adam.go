//go:build goexperiment.simd && amd64 && !go1.28

package tensor

import (
	"slices"

	"anuvad/engine/kernel"
)

// share returns the given thread's part of a buffer.
func (b *Buffer) share(thread int) []float32 {
	lines, threads := b.size/alignment, b.backend.Threads
	return b.host[lines*thread/threads*alignment : lines*(thread+1)/threads*alignment]
}

func (fused) sumGradients(a *Adam) (squares float64, err error) {
	backend := a.set.Backend()
	sums := make([]float64, backend.Threads)
	err = backend.Spread(backend.Threads, func(thread int) error {
		var others [][]float32
		for _, other := range a.Gradients[1:] {
			others = append(others, other.share(thread))
		}
		sums[thread] = kernel.SumGradients(a.Gradients[0].share(thread), others)
		return nil
	})
	for _, sum := range sums {
		squares += sum
	}
	return squares, err
}

func (fused) update(a *Adam, step adamStep) error {
	backend, all := a.set.Backend(), a.set.All
	err := backend.Spread(backend.Threads, func(thread int) error {
		kernel.Adam(a.set.weights.share(thread), a.Mean.share(thread), a.Variance.share(thread),
			a.Gradients[0].share(thread), kernel.AdamStep(step))
		return nil
	})
	if err != nil || backend.Threads == 1 {
		return err
	}
	// Left to their first use, the threads would wait in turn for each matrix. The last, the output's, is the largest.
	var matrices []*Parameter
	for _, matrix := range slices.Backward(all) {
		if matrix.packed.used {
			matrices = append(matrices, matrix)
		}
	}
	return backend.Spread(len(matrices), func(i int) error {
		matrices[i].matrix(true)
		return nil
	})
}
