package tensor

import (
	"fmt"

	"anuvad/engine/cuda"
)

// checkRange is what libtorch would do: a kernel reads wherever it is told to.
func checkRange(what string, indexes []int32, count int) {
	for _, index := range indexes {
		if index < 0 || int(index) >= count {
			check(fmt.Errorf("%s %d is not among the %d that there are", what, index, count))
		}
	}
}

func (onGPU) embed(s *Scope, lookups []Lookup) Tensor {
	p, rows := s.program(), make([]cuda.Pointer, len(lookups))
	count := len(lookups[0].Rows)
	if chosen := lookups[0].Chosen; chosen != nil {
		count = chosen.rows()
	}
	result, out := s.blankMatrix(s.bucket(count), lookups[0].Table.Shape[1])
	for i, lookup := range lookups {
		checkRange("entry", lookup.Rows, lookup.Table.Shape[0])
		if lookup.Chosen != nil {
			rows[i] = lookup.Chosen.pieces
		} else {
			rows[i] = sendPadded(p, lookup.Rows, out.rows, -1)
		}
		p.Launch("embed", cuda.Each(out.rows*out.width), cuda.Into(out.values), i > 0, lookup.Table.address(), rows[i],
			lookup.Scale, out.rows, out.width)
	}
	s.end(p, out, func() {
		for i, lookup := range lookups {
			if lookup.Table.Fixed {
				continue
			}
			starts, lists := s.sendInverse(p, firstUses(lookup), out.rows)
			p.Launch("embed_backward", [2]int{out.rows, (out.width + 31) / 32}, s.gradientAddress(lookup.Table), out.gradient,
				rows[i], starts, lists, lookup.Scale, out.width)
		}
	})
	return result
}

// firstUses gives for each row the first that looks the same entry up.
func firstUses(lookup Lookup) []int32 {
	uses, seen := make([]int32, len(lookup.Rows)), make([]int32, lookup.Table.Shape[0])
	for row, entry := range lookup.Rows {
		if seen[entry] == 0 {
			seen[entry] = int32(row + 1)
		}
		uses[row] = seen[entry] - 1
	}
	return uses
}

func (s *Scope) launchProjection(p *cuda.Program, out cuda.Pointer, x *matrix, layer Affine) {
	if x.width != layer.Weight.Shape[1] {
		check(fmt.Errorf("%s of shape %v was given rows of %d", layer.Weight.Name, layer.Weight.Shape, x.width))
	}
	p.Multiply(cuda.Product{Out: out, A: x.values, B: layer.Weight.address(), TransposeB: true, Bias: layer.Bias.address(),
		Rows: x.rows, Columns: layer.Weight.Shape[0], Depth: x.width, Rounded: s.BF16})
}

func (s *Scope) launchProjectionBackward(p *cuda.Program, gradient cuda.Pointer, x *matrix, layer Affine) {
	outputs := layer.Weight.Shape[0]
	into, add := x.gradientIn(p)
	p.Multiply(cuda.Product{Out: cuda.Pointer(into), Add: add, A: gradient, B: layer.Weight.address(),
		Rows: x.rows, Columns: x.width, Depth: outputs, Rounded: s.BF16})
	if !layer.Weight.Fixed {
		p.Multiply(cuda.Product{Out: cuda.Pointer(s.gradientAddress(layer.Weight)), Add: true, A: gradient, TransposeA: true, B: x.values,
			Rows: outputs, Columns: x.width, Depth: x.rows, Rounded: s.BF16})
	}
	if !layer.Bias.Fixed {
		p.Launch("sum_rows", [2]int{(outputs + 7) / 8, 1}, s.gradientAddress(layer.Bias), cuda.Into(0), gradient, cuda.Pointer(0), x.rows, outputs)
	}
}

func (onGPU) linear(input Tensor, layer Affine) Tensor {
	s, x := input.scope, input.matrix()
	p := s.program()
	result, out := s.blankMatrix(x.rows, layer.Weight.Shape[0])
	s.launchProjection(p, out.values, x, layer)
	s.end(p, out, func() { s.launchProjectionBackward(p, out.gradient, x, layer) })
	return result
}

func (onGPU) layerNorm(x Tensor, norm Affine) Tensor {
	return x.scope.launchNorm(x.matrix(), new(matrix), 0, norm)
}

func (onGPU) addAndNorm(x, change Tensor, rate float64, norm Affine) Tensor {
	return x.scope.launchNorm(x.matrix(), change.matrix(), rate, norm)
}

func (s *Scope) launchNorm(x, change *matrix, rate float64, norm Affine) Tensor {
	p, gain := s.program(), norm.Weight.address()
	result, out := s.blankMatrix(x.rows, x.width)
	normalised, inverses, mask := p.Scratch(x.rows*x.width), p.Scratch(x.rows), s.sendMask(p, rate)
	p.Launch("norm_forward", cuda.WarpEach(x.rows), cuda.Into(out.values), cuda.Into(normalised), cuda.Into(inverses),
		x.values, change.values, mask, rate, gain, norm.Bias.address(), normEpsilon, x.rows, x.width)
	s.end(p, out, func() {
		intoX, addX := x.gradientIn(p)
		intoChange, addChange := change.gradientIn(p)
		p.Launch("norm_backward", cuda.WarpEach(x.rows), intoX, addX, intoChange, addChange, out.gradient, normalised, inverses,
			mask, rate, gain, x.rows, x.width)
		if !norm.Weight.Fixed {
			p.Launch("sum_rows", [2]int{(x.width + 7) / 8, 1}, s.gradientAddress(norm.Bias), s.gradientAddress(norm.Weight),
				out.gradient, normalised, x.rows, x.width)
		}
	})
	return result
}

func (onGPU) dropout(x Tensor, rate float64) Tensor {
	return x.scope.launchDropout(x.matrix(), 0, rate)
}

func (onGPU) reluDropout(input Tensor, rate float64) Tensor {
	x := input.matrix()
	return input.scope.launchDropout(x, x.values, rate)
}

func (onGPU) addDropped(first, second Tensor, rate float64) Tensor {
	s, x, change := first.scope, first.matrix(), second.matrix()
	p, grid := s.program(), cuda.Each(x.rows*x.width)
	result, out := s.blankMatrix(x.rows, x.width)
	mask, none := s.sendMask(p, rate), cuda.Pointer(0)
	p.Launch("dropout", grid, cuda.Into(out.values), false, x.values, none, none, 0.0, x.rows, x.width)
	p.Launch("dropout", grid, cuda.Into(out.values), true, change.values, none, mask, rate, x.rows, x.width)
	s.end(p, out, func() {
		into, add := x.gradientIn(p)
		p.Launch("dropout", grid, into, add, out.gradient, none, none, 0.0, x.rows, x.width)
		into, add = change.gradientIn(p)
		p.Launch("dropout", grid, into, add, out.gradient, none, mask, rate, x.rows, x.width)
	})
	return result
}

func (onGPU) gelu(input Tensor) Tensor {
	s, x := input.scope, input.matrix()
	p, grid := s.program(), cuda.Each(x.rows*x.width)
	result, out := s.blankMatrix(x.rows, x.width)
	p.Launch("gelu", grid, cuda.Into(out.values), false, x.values, cuda.Pointer(0), x.rows, x.width)
	s.end(p, out, func() {
		into, add := x.gradientIn(p)
		p.Launch("gelu", grid, into, add, x.values, out.gradient, x.rows, x.width)
	})
	return result
}

func (s *Scope) launchDropout(x *matrix, gate cuda.Pointer, rate float64) Tensor {
	p, grid := s.program(), cuda.Each(x.rows*x.width)
	result, out := s.blankMatrix(x.rows, x.width)
	mask := s.sendMask(p, rate)
	p.Launch("dropout", grid, cuda.Into(out.values), false, x.values, gate, mask, rate, x.rows, x.width)
	s.end(p, out, func() {
		into, add := x.gradientIn(p)
		p.Launch("dropout", grid, into, add, out.gradient, gate, mask, rate, x.rows, x.width)
	})
	return result
}
