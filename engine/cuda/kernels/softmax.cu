// What is read off the logits, with a block for each row.

__device__ inline float log_sum_exp(const float *logits, int entries) {
  float most = LOWEST, sum = 0;
#pragma unroll 8
  for (int i = threadIdx.x; i < entries; i += THREADS) most = fmaxf(most, logits[i]);
  most = over_block(Most(), most);
#pragma unroll 8
  for (int i = threadIdx.x; i < entries; i += THREADS) sum += expf(logits[i] - most);
  return most + logf(over_block(Sum(), sum));
}

// The logits become their gradient, times the weight. A target of -1 is padding.
// They are not restricted, as threads read what others overwrite after a barrier.
KERNEL(cross_entropy, Out losses, float *logits, Ints targets, In weight, float smoothing, int entries) {
  float *row = logits + Index(blockIdx.x) * entries;
  int target = targets[blockIdx.x];
  float wanted = target < 0 ? 0 : row[target], total = log_sum_exp(row, entries), scale = target < 0 ? 0 : *weight;
  if (threadIdx.x == 0) losses[blockIdx.x] = target < 0 ? 0 : total - wanted;
#pragma unroll 8
  for (int i = threadIdx.x; i < entries; i += THREADS) row[i] = scale * (expf(row[i] - total) - (1 - smoothing) * (i == target) - smoothing / entries);
}

// For each row, best gets count pairs of an entry and its log-probability. Of equals, the first entry wins.
KERNEL(likeliest, Out best, In logits, const bool *banned, Ints lists, int entries, int count) {
  const float *row = logits + Index(blockIdx.x) * entries;
  banned += Index(lists[blockIdx.x]) * entries;
  float total = log_sum_exp(row, entries), last = -LOWEST, last_entry = -1;
  for (int place = 0; place < count; place++) {
    float own = LOWEST, own_entry = 0;
#pragma unroll 8
    for (int i = threadIdx.x; i < entries; i += THREADS)
      if (row[i] > own && !banned[i] && (row[i] < last || (row[i] == last && i > last_entry))) own = row[i], own_entry = i;
    last = over_block(Most(), own);
    last_entry = -over_block(Most(), own == last ? -own_entry : LOWEST);
    if (threadIdx.x > 0) continue;
    best[2 * (blockIdx.x * count + place)] = last_entry;
    best[2 * (blockIdx.x * count + place) + 1] = last == LOWEST ? LOWEST : last - total;
  }
}
