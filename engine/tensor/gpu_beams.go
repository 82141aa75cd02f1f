package tensor

import (
	"fmt"
	"slices"

	"anuvad/engine/cuda"
)

// Beams is the living hypotheses of a search, kept on a GPU so that a step need not wait for the host. Each sentence
// has Size rows throughout. Its living hypotheses are the first of them, best first.
type Beams struct {
	Size int

	scope                          *Scope
	sentences, length, longest     int          // the last two are of a past
	totals, parents, pieces, pasts cuda.Pointer // as in kernels/search.cu
}

// Candidates waits for a step, and returns what Likeliest would.
type Candidates func() (ids []int32, logProbabilities []float32)

// KeepsBeams reports whether NewBeams may be called.
func (s *Scope) KeepsBeams() bool { return s.ops == onGPU{} }

// NewBeams makes room for some steps. Sentence i starts as one hypothesis, which reads pieces[i] after the rows of
// the cache in pasts[i]. Those are equally many for all.
func (s *Scope) NewBeams(size, steps int, pieces []int32, pasts [][]int32) *Beams {
	b := &Beams{Size: size, scope: s, sentences: len(pieces), length: len(pasts[0]), longest: len(pasts[0]) + steps}
	rows := b.rows()
	totals, parents, first, lists := slices.Repeat([]float64{negativeInfinity}, rows), make([]int32, rows), make([]int32, rows), make([]int32, rows*b.longest)
	for row := range rows {
		totals[row/size*size], parents[row], first[row] = 0, int32(row), pieces[row/size]
		copy(lists[row*b.longest:], pasts[row/size])
	}
	ints := func(values []int32) cuda.Pointer { return upload(s, values, int32Kind, len(values)).address() }
	b.totals, b.parents, b.pieces, b.pasts = upload(s, totals, float64Kind, rows).address(), ints(parents), ints(first), ints(lists)
	return b
}

func (b *Beams) rows() int { return b.sentences * b.Size }

// Advance starts a step, as one graph, and does not wait for it. predict returns a state for each row, and the layer that
// turns states into logits; it may call only what operations.go has. Of each row's count likeliest pieces, those that
// do not end and have a sentence's highest totals are its next hypotheses.
func (b *Beams) Advance(predict func() (Tensor, Affine), banned [][]bool, count int, end int32) Candidates {
	s, p := b.scope, &cuda.Program{Repeats: true}
	s.tape = newTape(p)
	defer func() { s.tape = nil }()
	s.Within(func() {
		states, output := predict()
		best := s.launchLikeliest(p, states.matrix(), output, banned, count)
		p.Launch("choose", [2]int{b.sentences, 1}, cuda.Into(b.totals), cuda.Into(b.parents), cuda.Into(b.pieces),
			cuda.Into(p.Scratch(2*b.rows()*count)), best, b.Size, count, int(end))
	})
	return candidatesOf(s.run(p))
}

// Extend, once in each step, lets every row see its parent's past and its own row of the cache, counted from first.
func (b *Beams) Extend(first int) Layout {
	if b.length == b.longest {
		check(fmt.Errorf("a search has room for %d pieces", b.longest))
	}
	p, spans := b.scope.program(), make([]int32, 0, 2*b.rows())
	p.Launch("inherit", [2]int{b.sentences, 1}, cuda.Into(b.pasts), cuda.Into(p.Scratch(b.rows()*b.longest)), b.parents,
		cuda.Send(p, int32(b.length), int32(first)), b.Size, b.longest)
	b.length++
	for row := range b.rows() {
		spans = append(spans, int32(row*b.longest), int32(b.length))
	}
	return Layout{sent: &sentLayout{program: p, longest: b.longest, keys: b.pasts, spans: cuda.Send(p, spans...)}}
}

func (s *Scope) launchSetRows(into *matrix, first int, x *matrix) {
	if first < 0 || first+x.rows > into.rows || x.width != into.width {
		check(fmt.Errorf("%d rows of %d do not fit from row %d of %d rows of %d", x.rows, x.width, first, into.rows, into.width))
	}
	p := s.program()
	p.Launch("set_rows", cuda.Each(x.rows*x.width), cuda.Into(into.values), x.values, cuda.Send(p, int32(first)), x.rows, x.width)
}
