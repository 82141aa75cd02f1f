#include "sentencepiece.h"

#include <algorithm>
#include <cstring>
#include <malloc.h>
#include <sentencepiece_processor.h>
#include <sentencepiece_trainer.h>
#include <spanstream>

using sentencepiece::SentencePieceProcessor;

namespace {

SentencePieceProcessor &of(void *processor) { return *static_cast<SentencePieceProcessor *>(processor); }

char *message(const sentencepiece::util::Status &status) { return status.ok() ? nullptr : strdup(status.message()); }

struct Lines : sentencepiece::SentenceIterator {
  std::ispanstream text;
  std::string line;

  explicit Lines(std::span<const char> all) : text(all) { Next(); }
  bool done() const override { return text.fail(); }
  void Next() override { std::getline(text, line); }
  const std::string &value() const override { return line; }
  sentencepiece::util::Status status() const override { return {}; }
};

} // namespace

char *anuvad_spm_train(const char *options, const char *text, size_t size, char **model, size_t *model_size) {
  sentencepiece::SetMinLogLevel(2);
  Lines lines({text, size});
  std::string trained;
  if (char *error = message(sentencepiece::SentencePieceTrainer::Train(options, &lines, &trained))) return error;
  malloc_trim(0); // the engine's allocator would keep all that learning took
  *model_size = trained.size();
  *model = static_cast<char *>(memcpy(malloc(trained.size()), trained.data(), trained.size()));
  return nullptr;
}

char *anuvad_spm_open(const char *model, size_t size, void **processor) {
  *processor = new SentencePieceProcessor;
  return message(of(*processor).LoadFromSerializedProto({model, size}));
}

void anuvad_spm_close(void *processor) { delete &of(processor); }

int anuvad_spm_size(void *processor) { return of(processor).GetPieceSize(); }

const char *anuvad_spm_piece(void *processor, int id, size_t *size) {
  const std::string &piece = of(processor).IdToPiece(id);
  *size = piece.size();
  return piece.data();
}

float anuvad_spm_score(void *processor, int id) { return of(processor).GetScore(id); }

size_t anuvad_spm_encode(void *processor, const char *text, size_t size, int32_t *ids, size_t room) {
  std::vector<int> all = of(processor).EncodeAsIds({text, size});
  std::copy_n(all.begin(), std::min(all.size(), room), ids);
  return all.size();
}
