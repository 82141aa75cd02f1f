// What the kernels share. None uses an atomic: every sum has a fixed order, so that training repeats bit for bit.
#ifndef KERNEL
#define KERNEL(name, ...) extern "C" __global__ void __launch_bounds__(THREADS) name(__VA_ARGS__)
#endif

const int THREADS = 256, WARPS = THREADS / 32;

typedef long long Index;
typedef const float *__restrict__ In;
typedef const int *__restrict__ Ints;
typedef float *__restrict__ Out;
typedef const unsigned *__restrict__ Key;

#define LOWEST __int_as_float(0xff800000)

__device__ inline Index thread_number() { return Index(blockIdx.x) * THREADS + threadIdx.x; }
__device__ inline Index warp_number() { return thread_number() / 32; }
__device__ inline int lane() { return threadIdx.x % 32; }

// put writes a gradient, or adds it to the one that is there.
__device__ inline void put(float *place, float value, int add) { *place = add ? *place + value : value; }

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};
struct Most {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

template <class Join> __device__ float over_warp(Join join, float value) {
  for (int distance = 16; distance > 0; distance /= 2) value = join(value, __shfl_xor_sync(~0u, value, distance));
  return value;
}

// over_column joins the values of threads that are a multiple of columns apart. Only the first columns get the result.
template <class Join> __device__ float over_column(Join join, float value, int columns) {
  __shared__ float values[THREADS];
  __syncthreads();
  values[threadIdx.x] = value;
  __syncthreads();
  if (threadIdx.x < columns)
    for (int other = threadIdx.x + columns; other < THREADS; other += columns) value = join(value, values[other]);
  return value;
}

template <class Join> __device__ float over_block(Join join, float value) {
  __shared__ float values[WARPS];
  value = over_warp(join, value);
  __syncthreads();
  if (lane() == 0) values[threadIdx.x / 32] = value;
  __syncthreads();
  value = values[0];
  for (int warp = 1; warp < WARPS; warp++) value = join(value, values[warp]);
  return value;
}

// keep is an element's factor under dropout. It is a hash of a key and the index, so the backward pass draws it again.
__device__ inline float keep(Key key, float rate, Index index) {
  if (rate == 0) return 1;
  unsigned hash = key[0] + unsigned(index);
  hash = ((hash ^ hash >> 16) * 0x7feb352du) ^ key[1];
  hash = (hash ^ hash >> 15) * 0x846ca68bu;
  hash = (hash ^ hash >> 16) * 0x7feb352du;
  return hash < unsigned(rate * 4294967296.f) ? 0 : 1 / (1 - rate);
}
