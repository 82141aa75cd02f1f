// What the C++ files share.
#include <ATen/core/Tensor.h>
#include <cstring>

inline at::Tensor &of(void *tensor) { return *static_cast<at::Tensor *>(tensor); }

template <class Call> char *guarded(Call call) {
  try {
    call();
    return nullptr;
  } catch (const std::exception &error) {
    return strdup(error.what());
  }
}
