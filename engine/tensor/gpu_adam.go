package tensor

import "anuvad/engine/cuda"

// launch starts the update. The GPU clips the gradient itself, so the host need not wait for its norm.
func (a *Adam) launch(step adamStep, clipNorm float64) (squares Later, err error) {
	const perThread, mostBlocks = 8, 1024
	p, size, gradient := new(cuda.Program), a.set.size, a.Gradients[0].address
	grid := cuda.Each(min(size/perThread, mostBlocks*cuda.Threads))
	parts := p.Scratch(grid[0])
	p.Launch("sum_squares", grid, cuda.Into(parts), gradient, size)
	p.Launch("adam", grid, cuda.Into(a.set.weights.address), cuda.Into(a.Mean.address), cuda.Into(a.Variance.address), cuda.Into(gradient),
		cuda.Into(p.Output(1)), parts, size, clipNorm, 1-step.Beta1, 1-step.Beta2, step.Rate, step.Epsilon, step.Shrink)
	result, err := a.set.Backend().GPU.Run(p)
	return summed(result), err
}
