//go:build goexperiment.simd && amd64 && !go1.28

package tensor

import "anuvad/engine/kernel"

const (
	stripRows        = 480 // at most: a strip should stay in the cache, but each block of rows reads all the weights
	searchStripWidth = 512
)

// wholeRows is how many whole rows of logits to work on at once.
func wholeRows(s *Scope) int {
	if s.Team > 0 {
		return 384 // those of a wide model would never stay in the cache
	}
	return 144
}

// eachBlock divides rows evenly.
func eachBlock(s *Scope, rows, most int, use func(first, count int)) {
	blocks := (rows + most - 1) / most
	for first, size := 0, (rows+blocks-1)/blocks; first < rows; first += size {
		s.Within(func() { use(first, min(size, rows-first)) })
	}
}

// logits are those of a block of rows. They are made a strip of columns at a time, and each strip is used while it is
// in the cache. Where the products are a wide model's, there is one strip.
type logits struct {
	x                    Tensor
	output               Affine
	room                 Tensor
	values               []float32 // of room: [strips, rows, width], or one strip that each replaces
	rows, entries, width int
	packed, kept         bool
}

// eachLogits keeps all of a block's strips only in training.
func eachLogits(x Tensor, output Affine, use func(first int, block *logits)) {
	s, entries, most := x.scope, output.Weight.Shape[0], stripRows
	packed := s.Team == 0 && (!s.training() || !output.Weight.Fixed)
	if !packed {
		most = wholeRows(s)
	}
	eachBlock(s, x.Shape()[0], most, func(first, count int) {
		l := &logits{x: x.Rows(first, count), output: output, rows: count, entries: entries, width: entries, packed: packed, kept: s.training()}
		if packed {
			l.width = min(entries, output.Weight.matrix(s.training()).StripWidth())
		}
		if l.kept {
			l.room = s.Empty(count, entries)
		} else {
			l.width = min(entries, max(l.width, searchStripWidth))
			l.room = s.Empty(count, l.width)
		}
		l.values = l.room.memory()
		use(first, l)
	})
}

// visit is given one row of a strip, which starts at the given entry.
type visit func(row, first int, values []float32)

func (l *logits) strip(first int) []float32 {
	size := l.rows * min(l.width, l.entries-first)
	if !l.kept {
		first = 0
	}
	return l.values[first*l.rows:][:size]
}

func (l *logits) eachRow(first int, use visit) (strip []float32, width int) {
	strip = l.strip(first)
	width = len(strip) / l.rows
	share(l.x.scope.Team, l.rows, func(i int) { use(i, first, row(strip, i, width)) })
	return strip, width
}

// forward computes the logits.
func (l *logits) forward(use visit) {
	if !l.packed {
		project(l.room, l.x, l.output)
		l.eachRow(0, use)
		return
	}
	weights := l.output.Weight.matrix(l.x.scope.training())
	weights.ProjectStrips(l.x.memory(), l.output.Bias.values(), l.rows, l.width, func(first int, write func([]float32)) {
		write(l.strip(first))
		l.eachRow(first, use)
	})
}

// backward lets derive turn what forward left into the gradient of the logits, and writes that of x to into.
func (l *logits) backward(into Tensor, derive visit) {
	if !l.packed {
		l.eachRow(0, derive)
		projectBackward(into, l.room, l.x, l.output)
		return
	}
	projectStripsBackward(into, l.x, l.output, func(first int) ([]float32, int) { return l.eachRow(first, derive) })
}

func (fused) crossEntropy(x Tensor, output Affine, targets []int32) Later {
	s, losses := x.scope, make([]float32, len(targets))
	gradient, _ := x.blank()
	eachLogits(x, output, func(start int, block *logits) {
		rows, strips := make([]kernel.Softmax, block.rows), (block.entries+block.width-1)/block.width
		shifts, targets, losses := make([]float32, block.rows*strips), targets[start:], losses[start:]
		block.forward(func(i, first int, values []float32) {
			if place := int(targets[i]) - first; place >= 0 && place < len(values) {
				losses[i] = -values[place]
			}
			shifts[i*strips+first/block.width] = rows[i].Add(values)
		})
		for i := range rows {
			losses[i] += rows[i].LogDenominator()
		}
		if !s.training() {
			return
		}
		weight, smoothing := s.lesson.LossWeight, float32(s.lesson.Smoothing)
		block.backward(gradient.Rows(start, block.rows), func(i, first int, values []float32) {
			rows[i].Probabilities(values, shifts[i*strips+first/block.width], weight, -weight*smoothing/float32(block.entries))
			if place := int(targets[i]) - first; place >= 0 && place < len(values) {
				values[place] -= weight * (1 - smoothing)
			}
		})
	})
	if s.training() {
		x.backward(gradient)
	}
	return now(total(losses))
}

func (fused) likeliest(x Tensor, output Affine, banned [][]bool, count int, scored bool) ([]int32, []float32) {
	ids, scores := make([]int32, len(banned)*count), make([]float32, len(banned)*count)
	for i := range scores {
		scores[i] = float32(negativeInfinity)
	}
	eachLogits(x, output, func(start int, block *logits) {
		rows, banned, ids, scores := make([]kernel.Softmax, block.rows), banned[start:], ids[start*count:], scores[start*count:]
		block.forward(func(i, first int, values []float32) {
			kernel.KeepBest(ids[i*count:][:count], row(scores, i, count), values, first, banned[i])
			if scored {
				rows[i].Add(values)
			}
		})
		for i := 0; scored && i < len(rows); i++ {
			for place, logDenominator := 0, rows[i].LogDenominator(); place < count; place++ {
				scores[i*count+place] -= logDenominator
			}
		}
	})
	return ids, scores
}
