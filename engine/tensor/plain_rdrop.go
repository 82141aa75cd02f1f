package tensor

import (
	"slices"

	lib "github.com/sugarme/gotch/libtch"
)

func (p plain) rDrop(both Tensor, output Affine, targets []int32) Later {
	s, rows := both.scope, len(targets)
	logProbabilities := p.linear(both, output).logSoftmax()
	chosen, smoothed := logProbabilities.likelihoods(slices.Repeat(targets, 2))
	logP, logQ := logProbabilities.Rows(0, rows), logProbabilities.Rows(rows, rows)
	divergence := logP.unary(lib.AtgExp).binary(lib.AtgSub, logQ.unary(lib.AtgExp)).binary(lib.AtgMul, logP.binary(lib.AtgSub, logQ)).sum(0, 1)
	smoothed.Add(divergence.scale(-s.lesson.RDrop / 2)).backward(s.FromFloats([]float32{-s.lesson.LossWeight / 2}, 1))
	return now(-float64(chosen.Floats()[0]) / 2)
}
