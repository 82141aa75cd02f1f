// SentencePiece from C. Those that return char * give NULL, or an error message that the caller frees.
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// text is sentences that each end in a newline. The caller frees *model.
char *anuvad_spm_train(const char *options, const char *text, size_t size, char **model, size_t *model_size);
char *anuvad_spm_open(const char *model, size_t size, void **processor);
void anuvad_spm_close(void *processor);
int anuvad_spm_size(void *processor);
const char *anuvad_spm_piece(void *processor, int id, size_t *size);
float anuvad_spm_score(void *processor, int id);
// Returns how many ids the text has, and writes as many as there is room for.
size_t anuvad_spm_encode(void *processor, const char *text, size_t size, int32_t *ids, size_t room);

#ifdef __cplusplus
}
#endif
