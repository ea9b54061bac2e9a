#include "models.h"

#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "progress.h"

namespace {

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

template <typename Model>
Model& load(std::optional<Model>& model, const std::string& path, int threads) {
  if (model) return *model;
  const Loading loading;
  return model.emplace(path, threads);
}

template <typename Model>
void unload(std::optional<Model>& model) {
  if (!model) return;
  model.reset();
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

Models::Models(ModelPaths given, int threads) : paths(std::move(given)), threads(threads) {
  hasParakeet() ? detector() : whisper();
}

bool Models::hasParakeet() const { return exists(paths.parakeet); }
bool Models::hasLarger() const { return exists(paths.larger); }

Whisper& Models::whisper() { return load(loadedWhisper, paths.whisper, threads); }

Whisper& Models::detector() {
  return exists(paths.detector) ? load(loadedDetector, paths.detector, threads) : whisper();
}

Whisper& Models::larger() {
  if (!hasLarger()) return whisper();
  unload(loadedParakeet);
  return load(loadedLarger, paths.larger, threads);
}

parakeet::Parakeet& Models::parakeet() {
  unload(loadedLarger);
  return load(loadedParakeet, paths.parakeet, threads);
}
