package tensor

import (
	"math"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/native"
)

// plain composes each operation from libtorch's, and leaves the derivatives to autograd.
type plain struct{}

// factor rounds a factor of a matrix product to the backend's precision.
func (t Tensor) factor() Tensor {
	if t.scope.BF16 {
		return t.as(bfloat16Kind)
	}
	return t
}

func (plain) embed(s *Scope, lookups []Lookup) (sum Tensor) {
	for i, lookup := range lookups {
		table, rows := s.leaf(lookup.Table), s.indexes(lookup.Rows)
		term := s.call(func(out *lib.Ctensor) { lib.AtgEmbedding(out, table.handle, rows.handle, -1, 0, 0) }).scale(lookup.Scale)
		if i > 0 {
			term = sum.Add(term)
		}
		sum = term
	}
	return sum
}

func (plain) linear(x Tensor, layer Affine) Tensor {
	s := x.scope
	x, weight, bias := x.factor(), s.leaf(layer.Weight).factor(), s.leaf(layer.Bias).factor()
	return s.call(func(out *lib.Ctensor) { lib.AtgLinear(out, x.handle, weight.handle, bias.handle) })
}

func (plain) layerNorm(x Tensor, norm Affine) Tensor {
	s := x.scope
	x, gain, bias := x.as(float32Kind), s.leaf(norm.Weight), s.leaf(norm.Bias)
	return s.call(func(out *lib.Ctensor) {
		lib.AtgLayerNorm(out, x.handle, dimensions(norm.Weight.Shape), 1, gain.handle, bias.handle, normEpsilon, 0)
	})
}

func (plain) addAndNorm(x, change Tensor, rate float64, norm Affine) Tensor {
	return x.AddDropped(change, rate).LayerNorm(norm)
}

func (plain) addDropped(x, change Tensor, rate float64) Tensor { return x.Add(change.Dropout(rate)) }

func (plain) gelu(x Tensor) Tensor {
	return x.scope.call(func(out *lib.Ctensor) { lib.AtgGelu(out, x.handle, "none") })
}

// dropout draws from the scope's own seed: libtorch's generator is shared by all threads, and cannot be resumed.
func (plain) dropout(x Tensor, rate float64) Tensor {
	if rate == 0 {
		return x
	}
	keep := x.scope.Empty(x.Shape()...)
	check(native.FillBernoulli(keep.pointer(), 1-rate, x.scope.random.Uint64()))
	return x.binary(lib.AtgMul, keep.withScalar(lib.AtgMulScalar_, 1/(1-rate)))
}

func (p plain) reluDropout(x Tensor, rate float64) Tensor {
	return p.dropout(x.unary(lib.AtgRelu), rate)
}

// attention returns the weights, [groups, heads, queries, keys], and the values, [groups, heads, keys, size].
func attention(queries, keysValues Tensor, layout *Layout, heads int) (weights, values Tensor) {
	padded, groups, size := layout.pad(queries.scope), len(layout.groups), queries.Shape()[1]/heads
	queries = queries.pick(padded.queries).factor().reshape(groups, -1, heads, size).transpose(1, 2)
	both := keysValues.pick(padded.keys).factor().reshape(groups, -1, 2*heads, size).transpose(1, 2)
	keys, values := both.narrow(1, 0, heads), both.narrow(1, heads, heads)
	scores := queries.matmul(keys.transpose(2, 3)).scale(1 / math.Sqrt(float64(size))).without(padded.hidden)
	return queries.scope.call(func(out *lib.Ctensor) { lib.AtgSoftmax(out, scores.handle, -1, float32Kind) }), values
}

func (p plain) attend(queries, keysValues Tensor, layout *Layout, heads int, rate float64) Tensor {
	weights, values := attention(queries, keysValues, layout, heads)
	attended := p.dropout(weights, rate).factor().matmul(values)
	return attended.transpose(1, 2).reshape(-1, queries.Shape()[1]).pick(layout.padded.places)
}

// AttentionWeights returns the weights of Attend, averaged over heads: for each query, one per key that it sees.
func (t Tensor) AttentionWeights(keysValues Tensor, layout *Layout, heads int) [][]float32 {
	weights, _ := attention(t, keysValues, layout, heads)
	width := weights.Shape()[3]
	mean := weights.sum(1).scale(1/float64(heads)).reshape(-1, width).pick(layout.padded.places).Floats()
	rows := make([][]float32, len(layout.visible))
	for query, keys := range layout.visible {
		rows[query] = mean[query*width:][:len(keys)]
	}
	return rows
}

// likelihoods sums the targets' log-probabilities in t, as they are and with the lesson's smoothing.
func (t Tensor) likelihoods(targets []int32) (chosen, smoothed Tensor) {
	s, wanted := t.scope, t.scope.indexes(targets).reshape(-1, 1)
	chosen = s.call(func(out *lib.Ctensor) { lib.AtgGather(out, t.handle, 1, wanted.handle, 0) }).sum(0)
	if share := s.lesson.Smoothing; share > 0 {
		return chosen, chosen.scale(1 - share).Add(t.sum(0, 1).scale(share / float64(t.Shape()[1])))
	}
	return chosen, chosen
}

func (p plain) crossEntropy(x Tensor, output Affine, targets []int32) Later {
	s := x.scope
	chosen, smoothed := p.linear(x, output).logSoftmax().likelihoods(targets)
	if s.training() {
		smoothed.backward(s.FromFloats([]float32{-s.lesson.LossWeight}, 1))
	}
	return now(-float64(chosen.Floats()[0]))
}

// distinctLists joins the few lists that rows share, so that each goes to the device once, and says which is each row's.
func distinctLists(banned [][]bool) (lists []bool, rows []int32) {
	places, rows := map[*bool]int32{}, make([]int32, len(banned))
	for row, list := range banned {
		if _, seen := places[&list[0]]; !seen {
			places[&list[0]], lists = int32(len(places)), append(lists, list...)
		}
		rows[row] = places[&list[0]]
	}
	return lists, rows
}

func (p plain) likeliest(x Tensor, output Affine, banned [][]bool, count int, _ bool) ([]int32, []float32) {
	s, entries := x.scope, len(banned[0])
	lists, rows := distinctLists(banned)
	mask := upload(s, lists, boolKind, len(lists)/entries, entries).Pick(rows)
	allowed := p.linear(x, output).logSoftmax().without(mask)
	best := s.call(func(out *lib.Ctensor) { lib.AtgTopk(out, allowed.handle, int64(count), 1, 1, 1) })
	return download[int32](s.own(s.results[1]), int32Kind), best.Floats()
}

func (plain) sumGradients(a *Adam) (squares float64, err error) {
	err = a.set.Backend().Run(func(s *Scope) {
		gradient := a.Gradients[0].in(s)
		for _, other := range a.Gradients[1:] {
			gradient.binary(lib.AtgAdd_, other.in(s))
			other.in(s).unary(lib.AtgZero_)
		}
		squares = float64(gradient.binary(lib.AtgMul, gradient).sum(0).Floats()[0])
	})
	return squares, err
}

func (plain) update(a *Adam, step adamStep) error {
	return a.set.Backend().Run(func(s *Scope) {
		gradient := a.Gradients[0].in(s).withScalar(lib.AtgMulScalar_, step.GradientScale)
		mean := a.Mean.in(s).blend(gradient, 1-step.Beta1)
		variance := a.Variance.in(s).blend(gradient.binary(lib.AtgMul_, gradient), 1-step.Beta2)
		divisor := variance.unary(lib.AtgSqrt).withScalar(lib.AtgAddScalar_, step.Epsilon)
		change := mean.binary(lib.AtgDiv, divisor).withScalar(lib.AtgMulScalar_, -step.Rate)
		a.set.weights.in(s).withScalar(lib.AtgMulScalar_, step.Shrink).binary(lib.AtgAdd_, change)
		gradient.unary(lib.AtgZero_)
	})
}

// blend moves t the given share of the way to other, in place.
func (t Tensor) blend(other Tensor, share float64) Tensor {
	return t.withScalar(func(out *lib.Ctensor, self lib.Ctensor, weight lib.Cscalar) {
		lib.AtgLerp_(out, self, other.handle, weight)
	}, share)
}
