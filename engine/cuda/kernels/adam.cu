// Adam's update. Both kernels have the same grid, which strides over the weights.

KERNEL(sum_squares, Out parts, In gradient, Index count) {
  float sum = 0;
#pragma unroll 4
  for (Index i = thread_number(); i < count; i += Index(gridDim.x) * THREADS) sum += gradient[i] * gradient[i];
  sum = over_block(Sum(), sum);
  if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

// It moves nothing if the gradient is not finite, which the host learns from squares.
KERNEL(adam, Out weights, Out mean, Out variance, Out gradient, Out squares, In parts, Index count, float clip_norm,
       float share1, float share2, float rate, float epsilon, float shrink) {
  float sum = 0;
  for (int part = threadIdx.x; part < gridDim.x; part += THREADS) sum += parts[part];
  sum = over_block(Sum(), sum);
  if (thread_number() == 0) *squares = sum;
  if (!(sum < -LOWEST)) return;
  float scale = clip_norm > 0 ? fminf(1, clip_norm / (sqrtf(sum) + 1e-6f)) : 1;
#pragma unroll 2
  for (Index i = thread_number(); i < count; i += Index(gridDim.x) * THREADS) {
    float g = scale * gradient[i], m = mean[i] + share1 * (g - mean[i]), v = variance[i] + share2 * (g * g - variance[i]);
    weights[i] = shrink * weights[i] - rate * m / (sqrtf(v) + epsilon);
    mean[i] = m, variance[i] = v, gradient[i] = 0;
  }
}
