// gotch v0.9.1 binds three operators whose signatures libtorch has since changed. anuvad calls none of them;
// these overloads only let the unmodified module compile.
#pragma once
#ifdef __cplusplus
#include <stdexcept>
#include <tuple>

namespace at {
class Tensor;

template <class Bias>
Bias _cslt_sparse_mm(const Tensor &, const Tensor &, Bias, bool) {
  throw std::runtime_error("_cslt_sparse_mm is not bound");
}

template <class Bias, class Type>
std::tuple<Bias, Bias> _scaled_mm(const Tensor &, const Tensor &, Bias, Type, Bias, Bias, Bias) {
  throw std::runtime_error("_scaled_mm is not bound");
}

template <class Bias, class Type>
std::tuple<Bias, Bias> _scaled_mm_out(Tensor &, Tensor &, const Tensor &, const Tensor &, Bias, Type, Bias, Bias, Bias) {
  throw std::runtime_error("_scaled_mm_out is not bound");
}
} // namespace at
#endif
