// The calls into libtorch that gotch does not bind. A tensor is gotch's: a torch::Tensor on the heap.
// Those that return char * give NULL, or an error message that the caller frees.
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *anuvad_libtorch_version(void);
int anuvad_has_cuda(void);
void anuvad_configure_process(void);
void anuvad_configure_thread(int threads);
char *anuvad_fill_bernoulli(void *tensor, double probability, uint64_t seed);
char *anuvad_set_gradient(void *leaf, void *gradient);
char *anuvad_backward(void *tensor, void *gradient);
char *anuvad_attach(void *output, void **inputs, int count, uintptr_t derivative);
char *anuvad_pack_convolution(void **out, void *input, void *weight, int stride, int padding);
char *anuvad_convolve(void **out, void *input, void *weight, void *bias, void *onto, int stride, int padding, int relu);
char *anuvad_attend(void **out, void *queries, void *keys, void *values);

#ifdef __cplusplus
}
#endif
