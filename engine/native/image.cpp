#include "native.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include "guarded.h"

namespace {

// oneDNN's fused operators have no C++ functions, only names.
void *call(const char *name, const char *overload, torch::jit::Stack arguments) {
  c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
  return new at::Tensor(arguments[0].toTensor());
}

c10::IValue both(int64_t size) { return std::vector<int64_t>{size, size}; }

} // namespace

char *anuvad_pack_convolution(void **out, void *input, void *weight, int stride, int padding) {
  return guarded([&] {
    *out = call("mkldnn::_reorder_convolution_weight", "", {of(weight), both(padding), both(stride), both(1), 1, of(input).sizes()});
  });
}

char *anuvad_convolve(void **out, void *input, void *weight, void *bias, void *onto, int stride, int padding, int relu) {
  return guarded([&] {
    torch::jit::Stack arguments{of(input), of(weight), of(bias), both(padding), both(stride), both(1), 1};
    if (onto) {
      arguments.insert(arguments.begin(), of(onto));
      arguments.insert(arguments.end(), {"add", 1.0});
    }
    arguments.insert(arguments.end(), {relu ? "relu" : "none", c10::List<std::optional<at::Scalar>>(), ""});
    *out = onto ? call("mkldnn::_convolution_pointwise_", "binary", arguments) : call("mkldnn::_convolution_pointwise", "", arguments);
  });
}

char *anuvad_attend(void **out, void *queries, void *keys, void *values) {
  return guarded([&] { *out = new at::Tensor(at::scaled_dot_product_attention(of(queries), of(keys), of(values))); });
}
