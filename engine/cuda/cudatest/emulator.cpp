// Enough of CUDA to compile the kernels for the CPU. A block's threads are coroutines that take turns, each running to
// its next barrier or shuffle.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <ucontext.h>
#include <vector>

namespace {

struct Place {
  int x, y;
} threadIdx, blockIdx, gridDim;

struct float4 {
  float x, y, z, w;
};

struct Thread {
  ucontext_t context;
  void *resume[5];
  bool ended;
  int shuffles;
  char stack[1 << 15];
} threads[256];

void *scheduler[5];
std::function<void()> body;

// Unlike swapcontext, the compiler's own jumps make no system call.
__attribute__((noinline)) void jump(void **to) { __builtin_longjmp(to, 1); }

// Behind a volatile pointer, or the compiler would conclude that the call changes nothing.
void (*volatile hand_over)(void **, void **) = [](void **from, void **to) {
  if (!__builtin_setjmp(from)) jump(to);
};

void __syncthreads() { hand_over(threads[threadIdx.x].resume, scheduler); }
void __syncwarp() { __syncthreads(); }

float __shfl_xor_sync(unsigned, float value, int distance) {
  static float offered[2][256];
  float *round = offered[threads[threadIdx.x].shuffles++ % 2];
  round[threadIdx.x] = value;
  __syncthreads();
  return round[threadIdx.x ^ distance];
}

template <class Value> Value from_bits(uint64_t bits) {
  Value value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

float __int_as_float(unsigned bits) { return from_bits<float>(bits); }

void thread_main() {
  for (;;) {
    __syncthreads();
    body();
    threads[threadIdx.x].ended = true;
  }
}

__attribute__((noinline)) void start_thread(Thread &thread) {
  getcontext(&thread.context);
  thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
  makecontext(&thread.context, thread_main, 0);
  if (!__builtin_setjmp(scheduler)) setcontext(&thread.context);
}

void run_block() {
  static bool started;
  for (threadIdx.x = 0; !started && threadIdx.x < 256; threadIdx.x++) start_thread(threads[threadIdx.x]);
  started = true;
  for (Thread &thread : threads) thread.ended = false, thread.shuffles = 0;
  for (bool busy = true; busy;) {
    busy = false;
    for (threadIdx.x = 0; threadIdx.x < 256; threadIdx.x++)
      if (!threads[threadIdx.x].ended) busy = true, hand_over(scheduler, threads[threadIdx.x].resume);
  }
}

// Kernel knows from a function's signature which arguments it reads, and which it writes.
struct Kernel {
  int count = 0, reads = 0, writes = 0;
  std::function<void(uint64_t *)> call;

  template <class... Arguments, size_t... I> Kernel(void (*function)(Arguments...), std::index_sequence<I...>) {
    (((std::is_const_v<std::remove_pointer_t<Arguments>> ? reads : writes) |= std::is_pointer_v<Arguments> << count++), ...);
    call = [function](uint64_t *arguments) { function(from_bits<Arguments>(arguments[I])...); };
  }
};

std::map<std::string, Kernel> kernels;

template <class... Arguments> bool declare(const char *name, void (*function)(Arguments...)) {
  return kernels.emplace(name, Kernel(function, std::index_sequence_for<Arguments...>())).second;
}

#define __device__
#define __shared__ static
#define KERNEL(name, ...) \
  void name(__VA_ARGS__); \
  bool name##_declared = declare(#name, name); \
  void name(__VA_ARGS__)

#include "../kernels/0_common.cu"
#include "../kernels/adam.cu"
#include "../kernels/attention.cu"
#include "../kernels/rows.cu"
#include "../kernels/search.cu"
#include "../kernels/softmax.cu"

// This stands in for cuBLASLt.
KERNEL(product, Out out, In a, In b, In bias, Out, Index, int rows, int columns, int depth, int transpose_a, int transpose_b,
       int add, int) {
  for (int i = threadIdx.x; i < rows * columns; i += THREADS) {
    int row = i / columns, column = i % columns;
    float sum = bias ? bias[column] : 0;
    for (int k = 0; k < depth; k++)
      sum += a[transpose_a ? k * rows + row : row * depth + k] * b[transpose_b ? column * depth + k : k * columns + column];
    put(out + i, sum, add);
  }
}

} // namespace

extern "C" const char *emulate(const char *name, int x, int y, uint64_t *arguments, int count, int reads, int writes) {
  auto found = kernels.find(name);
  if (found == kernels.end()) return "there is none";
  Kernel &kernel = found->second;
  if (kernel.count != count || kernel.reads != reads || kernel.writes != writes) return "the arguments do not fit its signature";
  body = [&] { kernel.call(arguments); };
  gridDim = {x, y};
  for (blockIdx.y = 0; blockIdx.y < y; blockIdx.y++)
    for (blockIdx.x = 0; blockIdx.x < x; blockIdx.x++) run_block();
  return nullptr;
}
