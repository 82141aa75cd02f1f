package tensor

// Learn is the CrossEntropy of the states that predict returns. If the lesson asks for R-Drop (Wu et al., 2021), it
// predicts twice, under different dropout. With p and q as the two distributions, the gradient is then that of
//
//	(loss(p) + loss(q) + RDrop·(KL(p‖q) + KL(q‖p))/2) / 2
//
// and the result is the mean of the two negative log-probabilities.
func (s *Scope) Learn(predict func() Tensor, output Affine, targets []int32) Later {
	if s.lesson.RDrop == 0 {
		return predict().CrossEntropy(output, targets)
	}
	return s.ops.rDrop(s.Join([]Tensor{predict(), predict()}), output, targets)
}
