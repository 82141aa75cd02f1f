#include "native.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <torch/csrc/autograd/functions/utils.h>
#include <torch/version.h>
#include <unistd.h>

#include "guarded.h"

extern "C" int anuvadDerive(uintptr_t derivative, void *gradient, void **results, int count);

namespace {

// GoNode is an autograd step whose derivative is a Go function.
struct GoNode : torch::autograd::Node {
  uintptr_t derivative;

  torch::autograd::variable_list apply(torch::autograd::variable_list &&gradients) override {
    at::Tensor gradient = gradients[0].contiguous();
    std::vector<void *> results(num_outputs());
    TORCH_CHECK(anuvadDerive(derivative, &gradient, results.data(), results.size()), "a derivative failed");
    torch::autograd::variable_list owned;
    for (void *result : results) {
      owned.push_back(std::move(of(result)));
      delete &of(result);
    }
    return owned;
  }
};

} // namespace

const char *anuvad_libtorch_version() { return TORCH_VERSION; }

int anuvad_has_cuda() { return dlopen("libtorch_cuda.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr; }

// This runs before Go starts any thread, as each would at once be given an arena.
__attribute__((constructor)) static void configure_memory() {
  // Each step frees and asks for the same memory. Keeping it saves a page fault for every 4 kB.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  // Goroutines move between threads, and an arena per thread would keep that memory once for each.
  mallopt(M_ARENA_MAX, 1);
}

void anuvad_configure_process() {
  at::set_num_threads(1);
  // LLVM's OpenMP has just made this file. It would remove it in a destructor, which a Go program never runs.
  shm_unlink(("/__KMP_REGISTERED_LIB_" + std::to_string(getpid()) + "_" + std::to_string(getuid())).c_str());
}

void anuvad_configure_thread(int threads) {
  if (at::get_num_threads() != threads) at::set_num_threads(threads);
}

char *anuvad_fill_bernoulli(void *tensor, double probability, uint64_t seed) {
  return guarded([&] {
    at::Generator generator = at::globalContext().defaultGenerator(of(tensor).device()).clone();
    generator.set_current_seed(seed);
    of(tensor).bernoulli_(probability, generator);
  });
}

char *anuvad_set_gradient(void *leaf, void *gradient) {
  return guarded([&] { of(leaf).mutable_grad() = of(gradient); });
}

char *anuvad_backward(void *tensor, void *gradient) {
  return guarded([&] { of(tensor).backward(of(gradient)); });
}

char *anuvad_attach(void *output, void **inputs, int count, uintptr_t derivative) {
  return guarded([&] {
    auto node = std::make_shared<GoNode>();
    node->derivative = derivative;
    for (int i = 0; i < count; i++) node->add_next_edge(torch::autograd::impl::gradient_edge(of(inputs[i])));
    torch::autograd::set_history(of(output), node);
  });
}
