//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import "simd/archsimd"

// RDrop is the loss of two predictions p and q of one target: Weight times the mean of their cross-entropies with
// smoothed labels, plus Alpha/4 times KL(p‖q) + KL(q‖p).
type RDrop struct{ Weight, Smoothing, Alpha float32 }

// Loss returns the mean negative log-probability of target under two rows of logits of any length, and replaces each
// row by its gradient. gaps is room for another.
//
// With d = p's logits - q's, the two divergences sum to Σ(p-q)·d, whose gradient in p's logits is p·(d - Σp·d) + p - q.
func (r RDrop) Loss(p, q, gaps []float32, target int) float32 {
	q, gaps = q[:len(p)], gaps[:len(p)]
	chosen := p[target] + q[target]
	copy(gaps, p)
	AddScaled(gaps, q, -1)
	var ofP, ofQ Softmax
	ofP.Add(p)
	ofQ.Add(q)
	sumP, sumQ := ofP.sum, ofQ.sum
	meanP, meanQ := dot(p, gaps)/sumP, dot(q, gaps)/sumQ

	half, pull := r.Weight/2, r.Weight*r.Alpha/4
	spread, ownP, ownQ := -half*r.Smoothing/float32(len(p)), half+pull*(1-meanP), half+pull*(1+meanQ)
	scaleP, scaleQ, body := 1/sumP, 1/sumQ, len(p)/Lanes*Lanes
	spreads, ownPs, ownQs, scalePs, scaleQs, pulls, pushes := splat(spread), splat(ownP), splat(ownQ), splat(scaleP), splat(scaleQ), splat(pull), splat(-pull)
	for i := 0; i < body; i += Lanes {
		a, b, gap := load(p, i).Mul(scalePs), load(q, i).Mul(scaleQs), load(gaps, i)
		a.MulAdd(gap.MulAdd(pulls, ownPs), b.MulAdd(pushes, spreads)).StoreArray(at(p, i))
		b.MulAdd(gap.MulAdd(pushes, ownQs), a.MulAdd(pushes, spreads)).StoreArray(at(q, i))
	}
	archsimd.ClearAVXUpperBits()
	for i := body; i < len(p); i++ {
		a, b := p[i]*scaleP, q[i]*scaleQ
		p[i], q[i] = a*(ownP+pull*gaps[i])-pull*b+spread, b*(ownQ-pull*gaps[i])-pull*a+spread
	}
	p[target] -= half * (1 - r.Smoothing)
	q[target] -= half * (1 - r.Smoothing)
	return (ofP.LogDenominator() + ofQ.LogDenominator() - chosen) / 2
}

// dot takes rows of any length.
func dot(a, b []float32) float32 {
	b = b[:len(a)]
	var even, odd vector
	i := 0
	for ; i+2*Lanes <= len(a); i += 2 * Lanes {
		even, odd = load(a, i).MulAdd(load(b, i), even), load(a, i+Lanes).MulAdd(load(b, i+Lanes), odd)
	}
	sum := total(even.Add(odd))
	archsimd.ClearAVXUpperBits()
	for ; i < len(a); i++ {
		sum += a[i] * b[i]
	}
	return sum
}
