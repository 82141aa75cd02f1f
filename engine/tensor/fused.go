//go:build goexperiment.simd && amd64 && !go1.28

package tensor

import (
	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/kernel"
)

// fused runs each operation as one kernel over float32 activations, with its derivative written out.
// Widths that do not fill whole vectors fall back to the plain composition.
type fused struct{ plain }

func cpuHasBF16() bool { return kernel.Supported() && kernel.HasBF16() }

func cpuHasAVX512() bool { return kernel.HasAVX512() }

func (b Backend) cpuOperations() operations {
	if !kernel.Supported() || b.BF16 && !cpuHasBF16() {
		return plain{}
	}
	return fused{}
}

// blank returns an unset tensor shaped like t, and its memory.
func (t Tensor) blank() (Tensor, []float32) {
	out := t.scope.Empty(t.Shape()...)
	return out, out.memory()
}

// reused returns t's memory, which is still in the cache, as a tensor without a history.
func (t Tensor) reused() (Tensor, []float32) {
	if !t.scope.training() {
		return t, t.memory()
	}
	return t.unary(lib.AtgDetach), t.memory()
}

func (p *Parameter) values() []float32 { return p.Of(p.set.weights.host) }

// gradientOf gives a fixed parameter one that is thrown away.
func (s *Scope) gradientOf(p *Parameter) []float32 {
	if p.Fixed {
		return make([]float32, elements(p.Shape))
	}
	return p.Of(s.lesson.Gradients.host)
}

func (s *Scope) mask(rate float64) kernel.Mask {
	return kernel.NewMask(s.random.Uint64(), float32(rate))
}

func ragged(width int) bool { return width%kernel.Lanes != 0 }

func row(table []float32, index, width int) []float32 { return table[index*width:][:width] }

func (fused) embed(s *Scope, lookups []Lookup) Tensor {
	width := lookups[0].Table.Shape[1]
	out := s.Empty(len(lookups[0].Rows), width)
	sums := out.memory()
	clear(sums)
	for _, lookup := range lookups {
		table := lookup.Table.values()
		for i, index := range lookup.Rows {
			kernel.AddScaled(row(sums, i, width), row(table, int(index), width), float32(lookup.Scale))
		}
	}
	return s.derive(out, nil, func(gradient Tensor) []Tensor {
		for _, lookup := range lookups {
			if lookup.Table.Fixed {
				continue
			}
			table, from := s.gradientOf(lookup.Table), gradient.memory()
			for i, index := range lookup.Rows {
				kernel.AddScaled(row(table, int(index), width), row(from, i, width), float32(lookup.Scale))
			}
		}
		return nil
	})
}

func (f fused) layerNorm(x Tensor, norm Affine) Tensor {
	if ragged(norm.Weight.Shape[0]) {
		return f.plain.layerNorm(x, norm)
	}
	s, in := x.scope, x.memory()
	out, values := x.blank()
	kernel.LayerNorm(values, in, norm.Weight.values(), norm.Bias.values(), normEpsilon)
	return s.derive(out, []Tensor{x}, func(gradient Tensor) []Tensor {
		result, into := x.blank()
		kernel.LayerNormBackward(into, s.gradientOf(norm.Weight), s.gradientOf(norm.Bias), gradient.memory(), in,
			norm.Weight.values(), normEpsilon)
		return []Tensor{result}
	})
}

func (f fused) dropout(x Tensor, rate float64) Tensor {
	if ragged(x.Shape()[1]) {
		return f.plain.dropout(x, rate)
	}
	mask := x.scope.mask(rate)
	drop := func(from Tensor) Tensor {
		out, values := from.blank()
		kernel.Dropout(values, from.memory(), mask)
		return out
	}
	return x.scope.derive(drop(x), []Tensor{x}, func(gradient Tensor) []Tensor { return []Tensor{drop(gradient)} })
}

func (f fused) addDropped(x, change Tensor, rate float64) Tensor {
	if ragged(x.Shape()[1]) {
		return f.plain.addDropped(x, change, rate)
	}
	out, values := change.reused()
	if rate == 0 {
		kernel.Add(values, x.memory(), values)
		return x.scope.derive(out, []Tensor{x, change}, func(gradient Tensor) []Tensor { return []Tensor{gradient, gradient} })
	}
	mask := x.scope.mask(rate)
	kernel.Dropout(values, values, mask)
	kernel.Add(values, x.memory(), values)
	return x.scope.derive(out, []Tensor{x, change}, func(gradient Tensor) []Tensor {
		dropped, into := x.blank()
		kernel.Dropout(into, gradient.memory(), mask)
		return []Tensor{gradient, dropped}
	})
}

func (f fused) reluDropout(x Tensor, rate float64) Tensor {
	if ragged(x.Shape()[1]) {
		return f.plain.reluDropout(x, rate)
	}
	out, values := x.reused()
	mask := kernel.NewMask(0, 0)
	if rate > 0 {
		mask = x.scope.mask(rate)
	}
	kernel.ReluDropout(values, values, mask)
	return x.scope.derive(out, []Tensor{x}, func(gradient Tensor) []Tensor {
		result, into := x.blank()
		kernel.ReluDropoutBackward(into, gradient.memory(), values, mask)
		return []Tensor{result}
	})
}

func (f fused) attend(queries, keysValues Tensor, layout *Layout, heads int, rate float64) Tensor {
	s, width := queries.scope, queries.Shape()[1]
	if ragged(width / heads) {
		return f.plain.attend(queries, keysValues, layout, heads, rate).as(float32Kind)
	}
	attention := &kernel.Attention{Queries: queries.memory(), KeysValues: keysValues.memory(), Visible: layout.visible,
		Width: width, Heads: heads, Cold: !s.training(), Mask: s.mask(rate)}
	attention.Weights = s.Empty(attention.WeightCount()).memory()
	out, values := queries.blank()
	attention.Forward(values)
	return s.derive(out, []Tensor{queries, keysValues}, func(gradient Tensor) []Tensor {
		first, intoQueries := queries.blank()
		second, intoKeysValues := keysValues.blank()
		attention.Backward(intoQueries, intoKeysValues, gradient.memory())
		return []Tensor{first, second}
	})
}
