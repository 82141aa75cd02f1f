//go:build goexperiment.simd && amd64 && !go1.28

package tensor

import "anuvad/engine/kernel"

func (fused) rDrop(both Tensor, output Affine, targets []int32) Later {
	s, rows, entries := both.scope, len(targets), output.Weight.Shape[0]
	lesson := kernel.RDrop{Weight: s.lesson.LossWeight, Smoothing: float32(s.lesson.Smoothing), Alpha: float32(s.lesson.RDrop)}
	gradient, _ := both.blank()
	threads, losses := max(s.Team, 1), make([]float32, rows)
	scratch := s.Empty(threads, entries).memory()
	eachBlock(s, rows, wholeRows(s), func(first, count int) {
		logits, twins := s.Empty(count, entries), s.Empty(count, entries)
		project(logits, both.Rows(first, count), output)
		project(twins, both.Rows(rows+first, count), output)
		p, q := logits.memory(), twins.memory()
		share(threads, threads, func(thread int) {
			for i := thread; i < count; i += threads {
				losses[first+i] = lesson.Loss(row(p, i, entries), row(q, i, entries), row(scratch, thread, entries), int(targets[first+i]))
			}
		})
		projectBackward(gradient.Rows(first, count), logits, both.Rows(first, count), output)
		projectBackward(gradient.Rows(rows+first, count), twins, both.Rows(rows+first, count), output)
	})
	both.backward(gradient)
	return now(total(losses))
}
