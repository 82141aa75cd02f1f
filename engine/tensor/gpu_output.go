package tensor

import (
	"slices"

	"anuvad/engine/cuda"
)

func (onGPU) crossEntropy(input Tensor, output Affine, targets []int32) Later {
	s, x, entries := input.scope, input.matrix(), output.Weight.Shape[0]
	checkRange("target", targets, entries)
	p := s.program()
	logits := p.Scratch(x.rows * entries)
	s.launchProjection(p, logits, x, output)
	p.Launch("cross_entropy", [2]int{x.rows, 1}, cuda.Into(p.Output(x.rows)), cuda.Into(logits), sendPadded(p, targets, x.rows, -1),
		cuda.Send(p, s.lesson.LossWeight), s.lesson.Smoothing, entries)
	if s.tape != nil {
		s.launchProjectionBackward(p, logits, x, output)
		for _, derivative := range slices.Backward(s.tape.derivatives) {
			derivative()
		}
	}
	return summed(s.run(p))
}

func summed(result cuda.Result) Later {
	return func() (float64, error) {
		values, err := result()
		return total(values), err
	}
}

func (onGPU) likeliest(input Tensor, output Affine, banned [][]bool, count int, _ bool) ([]int32, []float32) {
	s, p := input.scope, input.scope.program()
	s.launchLikeliest(p, input.matrix(), output, banned, count)
	return candidatesOf(s.run(p))()
}

// launchLikeliest returns the program's output.
func (s *Scope) launchLikeliest(p *cuda.Program, x *matrix, output Affine, banned [][]bool, count int) cuda.Pointer {
	entries := output.Weight.Shape[0]
	logits, best := p.Scratch(x.rows*entries), p.Output(2*x.rows*count)
	s.launchProjection(p, logits, x, output)
	lists, rows := distinctLists(banned)
	p.Launch("likeliest", [2]int{x.rows, 1}, cuda.Into(best), logits, cuda.Send(p, lists...), cuda.Send(p, rows...), entries, count)
	return best
}

func candidatesOf(result cuda.Result) Candidates {
	return func() ([]int32, []float32) {
		best, err := result()
		check(err)
		ids, logProbabilities := make([]int32, len(best)/2), make([]float32, len(best)/2)
		for i := range ids {
			ids[i], logProbabilities[i] = int32(best[2*i]), best[2*i+1]
		}
		return ids, logProbabilities
	}
}
