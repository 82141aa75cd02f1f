// Embeddings, dropout and layer norms, over [rows, width].

// A thread for each element. A row of -1 is padding.
KERNEL(embed, Out out, int add, In table, Ints rows, float scale, int count, int width) {
  Index i = thread_number();
  if (i >= Index(count) * width) return;
  Index row = rows[i / width];
  put(out + i, row < 0 ? 0 : scale * table[row * width + i % width], add);
}

// A block for each row and 32 columns. The first row that looked an entry up has the list of all that did.
KERNEL(embed_backward, Out table, In gradient, Ints rows, Ints starts, Ints lists, float scale, int width) {
  int first = starts[blockIdx.x], end = starts[blockIdx.x + 1], column = blockIdx.y * 32 + lane();
  if (first == end) return;
  float sum = 0;
  if (column < width)
#pragma unroll 8
    for (int i = first + threadIdx.x / 32; i < end; i += WARPS) sum += gradient[Index(lists[i]) * width + column];
  sum = over_column(Sum(), sum, 32);
  if (threadIdx.x < 32 && column < width) table[Index(rows[blockIdx.x]) * width + column] += scale * sum;
}

// A thread for each element. With a gate, elements pass only where it is positive: that is ReLU, and its derivative.
KERNEL(dropout, Out out, int add, In x, In gate, Key key, float rate, int count, int width) {
  Index i = thread_number();
  if (i < Index(count) * width) put(out + i, gate && gate[i] <= 0 ? 0 : x[i] * keep(key, rate, i), add);
}

// A thread for each element. With a gradient, it is the backward pass.
KERNEL(gelu, Out out, int add, In x, In gradient, int count, int width) {
  Index i = thread_number();
  if (i >= Index(count) * width) return;
  float below = 0.5f * (1 + erff(x[i] * 0.70710678f));
  put(out + i, gradient ? gradient[i] * (below + x[i] * 0.39894228f * expf(-0.5f * x[i] * x[i])) : x[i] * below, add);
}

// A warp for each row of x + dropout(change). There may be no change.
KERNEL(norm_forward, Out out, Out normalised, Out inverses, In x, In change, Key key, float rate, In gain, In bias,
       float epsilon, int count, int width) {
  Index row = warp_number(), first = row * width;
  if (row >= count) return;
  auto input = [&](Index i) { return change ? x[i] + change[i] * keep(key, rate, i) : x[i]; };
  float sum = 0, squares = 0;
#pragma unroll 4
  for (int c = lane(); c < width; c += 32) sum += input(first + c);
  float mean = over_warp(Sum(), sum) / width;
#pragma unroll 4
  for (int c = lane(); c < width; c += 32) squares += (input(first + c) - mean) * (input(first + c) - mean);
  float inverse = 1 / sqrtf(over_warp(Sum(), squares) / width + epsilon);
  if (lane() == 0) inverses[row] = inverse;
#pragma unroll 4
  for (int c = lane(); c < width; c += 32) {
    float value = (input(first + c) - mean) * inverse;
    normalised[first + c] = value;
    out[first + c] = value * gain[c] + bias[c];
  }
}

KERNEL(norm_backward, float *into_x, int add_x, float *into_change, int add_change, In gradient, In normalised, In inverses,
       Key key, float rate, In gain, int count, int width) {
  Index row = warp_number(), first = row * width;
  if (row >= count) return;
  float sum = 0, along = 0, inverse = inverses[row];
#pragma unroll 4
  for (int c = lane(); c < width; c += 32) {
    sum += gradient[first + c] * gain[c];
    along += gradient[first + c] * gain[c] * normalised[first + c];
  }
  sum = over_warp(Sum(), sum) / width, along = over_warp(Sum(), along) / width;
#pragma unroll 4
  for (int c = lane(); c < width; c += 32) {
    float value = (gradient[first + c] * gain[c] - sum - normalised[first + c] * along) * inverse;
    put(into_x + first + c, value, add_x);
    if (into_change) put(into_change + first + c, value * keep(key, rate, first + c), add_change);
  }
}

// A block for 8 columns. It adds to a bias's gradient and, for a norm, to its gain's.
KERNEL(sum_rows, Out bias, Out gain, In gradient, In normalised, int count, int width) {
  int column = blockIdx.x * 8 + threadIdx.x % 8;
  float sum = 0, along = 0;
  if (column < width)
#pragma unroll 8
    for (Index row = threadIdx.x / 8; row < count; row += THREADS / 8) {
      sum += gradient[row * width + column];
      if (gain) along += gradient[row * width + column] * normalised[row * width + column];
    }
  sum = over_column(Sum(), sum, 8);
  if (gain) along = over_column(Sum(), along, 8);
  if (threadIdx.x >= 8 || column >= width) return;
  bias[column] += sum;
  if (gain) gain[column] += along;
}
