package tensor

import "math"

var negativeInfinity = math.Inf(-1)

const normEpsilon = 1e-5

// operations is what has a plain form and fused ones. Activations are [rows, width]: a batch's sentences lie one
// after another, without padding.
type operations interface {
	embed(s *Scope, lookups []Lookup) Tensor
	linear(x Tensor, layer Affine) Tensor
	layerNorm(x Tensor, norm Affine) Tensor
	addAndNorm(x, change Tensor, rate float64, norm Affine) Tensor
	addDropped(x, change Tensor, rate float64) Tensor
	gelu(x Tensor) Tensor
	dropout(x Tensor, rate float64) Tensor
	reluDropout(x Tensor, rate float64) Tensor
	attend(queries, keysValues Tensor, layout *Layout, heads int, rate float64) Tensor
	crossEntropy(x Tensor, output Affine, targets []int32) Later
	rDrop(both Tensor, output Affine, targets []int32) Later // both is one prediction's rows, then the other's
	likeliest(x Tensor, output Affine, banned [][]bool, count int, scored bool) ([]int32, []float32)
	convolve(x Tensor, c Convolution, onto Tensor, relu bool) Tensor
	sumGradients(a *Adam) (squares float64, err error)
	update(a *Adam, step adamStep) error
}

// Affine is a weight and a bias: [outputs, inputs] and [outputs] for a linear layer, both [width] for a norm.
type Affine struct{ Weight, Bias *Parameter }

// Lookup is rows of an embedding table, times Scale.
type Lookup struct {
	Table *Parameter
	Rows  []int32
	Scale float64
	// Chosen, if set, stands for Rows: the pieces that a GPU has chosen.
	Chosen *Beams
}

// Embed returns the sum of lookups that have the same number of rows.
func (s *Scope) Embed(lookups ...Lookup) Tensor { return s.ops.embed(s, lookups) }

// SetRows copies x into t, from row first on. It has no derivative.
func (t Tensor) SetRows(first int, x Tensor) {
	if s := t.scope; s.tape != nil {
		s.launchSetRows(t.matrix(), first, x.matrix())
		return
	}
	if t.scope.recycles && t.made != nil && x.made != nil {
		copy(t.memory()[first*t.Shape()[1]:][:len(x.memory())], x.memory())
		return
	}
	t.Rows(first, x.Shape()[0]).Set(x)
}

// KeepRows moves the given rows, which are in rising order, to the front of t. It is for the CPU, and has no derivative.
func (t Tensor) KeepRows(rows []int32) {
	values, width := t.memory(), t.Shape()[1]
	for place, row := range rows {
		copy(values[place*width:][:width], values[int(row)*width:])
	}
}

// Linear returns t·weightᵀ + bias.
func (t Tensor) Linear(layer Affine) Tensor { return t.scope.ops.linear(t, layer) }

// LayerNorm normalises each row.
func (t Tensor) LayerNorm(norm Affine) Tensor { return t.scope.ops.layerNorm(t, norm) }

// AddAndNorm is LayerNorm of t + Dropout of change, which it may overwrite.
func (t Tensor) AddAndNorm(change Tensor, rate float64, norm Affine) Tensor {
	return t.scope.ops.addAndNorm(t, change, t.scope.dropoutRate(rate), norm)
}

// AddDropped is t + Dropout of change, which it may overwrite.
func (t Tensor) AddDropped(change Tensor, rate float64) Tensor {
	return t.scope.ops.addDropped(t, change, t.scope.dropoutRate(rate))
}

// Gelu is the exact one, with the error function.
func (t Tensor) Gelu() Tensor { return t.scope.ops.gelu(t) }

func (s *Scope) dropoutRate(rate float64) float64 {
	if !s.training() {
		return 0
	}
	return rate
}

// Dropout zeroes a share of the elements in training, and scales up the rest.
func (t Tensor) Dropout(rate float64) Tensor {
	if t.scope.dropoutRate(rate) == 0 {
		return t
	}
	return t.scope.ops.dropout(t, rate)
}

// ReluDropout is Dropout of max(t, 0). It may overwrite t.
func (t Tensor) ReluDropout(rate float64) Tensor {
	return t.scope.ops.reluDropout(t, t.scope.dropoutRate(rate))
}

// Attend is scaled dot-product attention of the queries t, with dropout on its weights.
// keysValues is [keys, 2*width], each key followed by its value.
func (t Tensor) Attend(keysValues Tensor, layout *Layout, heads int, rate float64) Tensor {
	return t.scope.ops.attend(t, keysValues, layout, heads, t.scope.dropoutRate(rate))
}

// CrossEntropy projects t to logits and returns the summed negative log-probability of targets. In training it ends
// the computation: the loss's gradient, with the lesson's weight and smoothing, is propagated to every parameter.
func (t Tensor) CrossEntropy(output Affine, targets []int32) Later {
	return t.scope.ops.crossEntropy(t, output, targets)
}

// Likeliest projects t to logits and returns each row's count best entries that are not banned for that row, best
// first, with their log-probabilities among all entries: both are [rows, count]. Places left over have minus infinity.
// Unless scored, each row's may be off by a constant.
func (t Tensor) Likeliest(output Affine, banned [][]bool, count int, scored bool) ([]int32, []float32) {
	return t.scope.ops.likeliest(t, output, banned, count, scored)
}
