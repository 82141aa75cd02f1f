// Attention without padding. Query q sees the spans[2q+1] rows of keys_values that are listed from keys[spans[2q]] on.
// Weights are [queries, heads, longest].

__device__ inline float dot(In a, In b, int size) {
  float sum = 0;
  if (size % 4 != 0) {
    for (int i = 0; i < size; i++) sum += a[i] * b[i];
    return sum;
  }
#pragma unroll 4
  for (int i = 0; i < size; i += 4) {
    float4 x = *(const float4 *)(a + i), y = *(const float4 *)(b + i);
    sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
  }
  return sum;
}

// Head is one head of one query, which is a warp's work.
struct Head {
  const float *first_key;
  const int *keys;
  int seen, size, width;

  __device__ Head(In keys_values, Ints all_keys, Ints spans, int heads, int size) : size(size), width(heads * size) {
    int number = warp_number(), query = number / heads;
    first_key = keys_values + number % heads * size, keys = all_keys + spans[2 * query], seen = spans[2 * query + 1];
  }

  __device__ const float *key(int k) const { return first_key + Index(keys[k]) * 2 * width; }

  // mix writes the weighted sum of the keys or, at an offset of width, of the values.
  __device__ void mix(float *out, int add, const float *weights, int offset) const {
    __syncwarp();
    for (int c = lane(); c < size; c += 32) {
      float sum = 0;
#pragma unroll 8
      for (int k = 0; k < seen; k++) sum += weights[k] * key(k)[offset + c];
      put(out + c, sum, add);
    }
  }
};

// kept is the weights after dropout.
KERNEL(attend, float *out, float *weights, float *kept, In queries, In keys_values, Ints keys, Ints spans, Key key, float rate,
       int count, int heads, int size, int longest) {
  Index number = warp_number(), first = number * longest;
  if (number >= Index(count) * heads) return;
  Head head(keys_values, keys, spans, heads, size);
  float most = LOWEST, sum = 0, scale = 1 / sqrtf(size);
  for (int k = lane(); k < head.seen; k += 32)
    most = fmaxf(most, weights[first + k] = scale * dot(queries + number * size, head.key(k), size));
  most = over_warp(Most(), most);
  for (int k = lane(); k < head.seen; k += 32) sum += weights[first + k] = expf(weights[first + k] - most);
  sum = over_warp(Sum(), sum);
  for (int k = lane(); k < head.seen; k += 32) kept[first + k] = (weights[first + k] /= sum) * keep(key, rate, first + k);
  head.mix(out + number * size, 0, kept + first, head.width);
}

// It also leaves the gradient of the scores in changes, for the next kernel.
KERNEL(attend_backward_queries, float *into, int add, float *changes, In gradient, In weights, In kept, In keys_values,
       Ints keys, Ints spans, int count, int heads, int size, int longest) {
  Index number = warp_number(), first = number * longest;
  if (number >= Index(count) * heads) return;
  Head head(keys_values, keys, spans, heads, size);
  float sum = 0, scale = 1 / sqrtf(size);
  for (int k = lane(); k < head.seen; k += 32)
    sum += changes[first + k] = kept[first + k] * dot(gradient + number * size, head.key(k) + head.width, size);
  sum = over_warp(Sum(), sum);
  for (int k = lane(); k < head.seen; k += 32) changes[first + k] = scale * (changes[first + k] - weights[first + k] * sum);
  head.mix(into + number * size, add, changes + first, 0);
}

// A thread for each element of keys_values. Each row has the list of its places in keys, and viewers has for each
// place the first query that sees it, the end of those queries, and which of their keys it is.
KERNEL(attend_backward_keys, Out into, int add, In gradient, In queries, In kept, In changes, Ints starts, Ints lists,
       Ints viewers, int count, int heads, int size, int longest) {
  int width = heads * size;
  Index i = thread_number(), row = i / (2 * width);
  if (row >= count) return;
  int column = i - row * 2 * width;
  const float *weights = column < width ? changes : kept, *vectors = column < width ? queries : gradient;
  column %= width;
  float sum = 0;
  for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
    const int *viewer = viewers + 3 * lists[entry];
    const float *weight = weights + column / size * longest + viewer[2];
#pragma unroll 8
    for (Index query = viewer[0]; query < viewer[1]; query++) sum += weight[query * heads * longest] * vectors[query * width + column];
  }
  put(into + i, sum, add);
}
