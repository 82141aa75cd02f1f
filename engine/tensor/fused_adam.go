//go:build goexperiment.simd && amd64 && !go1.28

package tensor

import (
	"slices"

	"anuvad/engine/kernel"
)

// part returns the stretch of a buffer that the given thread works on.
func (b *Buffer) part(thread int) []float32 {
	lines, threads := b.size/alignment, b.backend.cores()
	return b.host[lines*thread/threads*alignment : lines*(thread+1)/threads*alignment]
}

func (fused) sumGradients(a *Adam) (squares float64, err error) {
	threads := a.set.Backend().cores()
	sums := make([]float64, threads)
	share(threads, threads, func(thread int) {
		var others [][]float32
		for _, other := range a.Gradients[1:] {
			others = append(others, other.part(thread))
		}
		sums[thread] = kernel.SumGradients(a.Gradients[0].part(thread), others)
	})
	for _, sum := range sums {
		squares += sum
	}
	return squares, nil
}

func (fused) update(a *Adam, step adamStep) error {
	threads, all := a.set.Backend().cores(), a.set.All
	share(threads, threads, func(thread int) {
		kernel.Adam(a.set.weights.part(thread), a.Mean.part(thread), a.Variance.part(thread),
			a.Gradients[0].part(thread), kernel.AdamStep(step))
	})
	if threads == 1 {
		return nil
	}
	// Left to their first use, the threads would wait in turn for each matrix. The last, the output's, is the largest.
	var matrices []*Parameter
	for _, matrix := range slices.Backward(all) {
		if matrix.packed.used {
			matrices = append(matrices, matrix)
		}
	}
	share(threads, len(matrices), func(i int) { matrices[i].matrix(true) })
	return nil
}
