package tensor

import (
	"math/bits"

	"anuvad/engine/cuda"
)

// sentLayout is a layout among a program's inputs, in the form that kernels/attention.cu describes.
type sentLayout struct {
	program                *cuda.Program
	listed                 []int32 // every group's keys
	longest                int
	keys, spans            cuda.Pointer
	starts, lists, viewers cuda.Pointer // for the backward pass
}

func (l *Layout) send(s *Scope, p *cuda.Program, queries, keys int) *sentLayout {
	if l.sent != nil && l.sent.program == p {
		return l.sent
	}
	sent, spans, most := &sentLayout{program: p}, make([]int32, 0, 2*queries), 32
	for _, g := range l.groups {
		for _, visible := range l.visible[len(spans)/2:][:g.queries] {
			spans = append(spans, int32(len(sent.listed)), int32(len(visible)))
		}
		sent.listed, most = append(sent.listed, g.keys...), max(most, len(g.keys))
	}
	checkRange("key", sent.listed, keys)
	sent.longest = 1 << bits.Len(uint(most-1))
	sent.keys, sent.spans = sendPadded(p, sent.listed, s.bucket(len(sent.listed)), 0), sendPadded(p, spans, 2*queries, 0)
	l.sent = sent
	return sent
}

func (l *Layout) sendViewers(s *Scope, p *cuda.Program, keys int) {
	sent := l.sent
	if sent.viewers != 0 {
		return
	}
	viewers, end := make([]int32, 0, 3*len(sent.listed)), 0
	for _, g := range l.groups {
		first := end
		end += g.queries
		for k := range g.keys {
			for first < end && len(l.visible[first]) <= k {
				first++
			}
			viewers = append(viewers, int32(first), int32(end), int32(k))
		}
	}
	sent.viewers = sendPadded(p, viewers, 3*s.bucket(len(sent.listed)), 0)
	sent.starts, sent.lists = s.sendInverse(p, sent.listed, keys)
}

func (onGPU) attend(queries, keysValues Tensor, layout *Layout, heads int, rate float64) Tensor {
	s, q, kv := queries.scope, queries.matrix(), keysValues.matrix()
	p, size, grid := s.program(), q.width/heads, cuda.WarpEach(q.rows*heads)
	sent := layout.send(s, p, q.rows, kv.rows)
	count := q.rows * heads * sent.longest
	weights, kept := p.Scratch(count), p.Scratch(count)
	result, out := s.blankMatrix(q.rows, q.width)
	p.Launch("attend", grid, cuda.Into(out.values), cuda.Into(weights), cuda.Into(kept), q.values, kv.values, sent.keys, sent.spans,
		s.sendMask(p, rate), rate, q.rows, heads, size, sent.longest)
	s.end(p, out, func() {
		layout.sendViewers(s, p, kv.rows)
		changes := p.Scratch(count)
		into, add := q.gradientIn(p)
		p.Launch("attend_backward_queries", grid, into, add, cuda.Into(changes), out.gradient, weights, kept, kv.values,
			sent.keys, sent.spans, q.rows, heads, size, sent.longest)
		into, add = kv.gradientIn(p)
		p.Launch("attend_backward_keys", cuda.Each(kv.rows*kv.width), into, add, out.gradient, q.values, kept, changes,
			sent.starts, sent.lists, sent.viewers, kv.rows, heads, size, sent.longest)
	})
	return result
}
