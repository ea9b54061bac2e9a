#include "models.h"

#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "parakeet/reader.h"
#include "progress.h"

namespace {

template <typename Model>
std::unique_ptr<SpeechModel> load(const std::string& path, int threads) {
  return std::make_unique<Model>(path, threads);
}

// Whisper invents words in a long pause. Parakeet does not, and does best with sound that is left as it was.
constexpr Family parakeetFamily{"parakeet", parakeet::Reader::mayKnow, load<parakeet::Reader>, 3 * framesPerSecond};
constexpr Family whisperFamily{"whisper", [](const Part&) { return true; }, load<whisper::Reader>,
                               framesPerSecond * 6 / 5};

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

}  // namespace

Models::Models(ModelPaths given, int threads, bool keepsAll)
    : paths(std::move(given)), threads(threads), keepsAll(keepsAll) {
  detector();
}

std::vector<ModelChoice> Models::readers() const {
  std::vector<ModelChoice> choices;
  if (exists(paths.parakeet)) choices.push_back({parakeetFamily, paths.parakeet});
  choices.push_back({whisperFamily, exists(paths.larger) ? paths.larger : paths.whisper});
  return choices;
}

SpeechModel& Models::loaded(const ModelChoice& choice) {
  if (const auto found = byPath.find(choice.path); found != byPath.end()) return *found->second;
  const Loading loading;
  if (!keepsAll && choice.path != paths.whisper && choice.path != paths.detector) {
    byPath.erase(paths.parakeet);
    byPath.erase(paths.larger);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
  }
  return *byPath.emplace(choice.path, choice.family.load(choice.path, threads)).first->second;
}

Account::Lack Models::lacks() const {
  const auto isMissing = [](const std::string& path) { return !path.empty() && !exists(path); };
  const char* forParakeet = isMissing(paths.parakeet) && !exists(paths.larger) ? "parakeet" : nullptr;
  const char* forOthers = isMissing(paths.larger) ? "larger" : nullptr;
  return [=](Language language) { return parakeet::knows(language) ? forParakeet : forOthers; };
}

whisper::Reader& Models::whisperAt(const std::string& path) {
  return static_cast<whisper::Reader&>(loaded({whisperFamily, path}));
}

whisper::Reader& Models::detector() { return whisperAt(exists(paths.detector) ? paths.detector : paths.whisper); }

whisper::Reader& Models::judge() { return whisperAt(paths.whisper).isTurbo() ? detector() : whisperAt(paths.whisper); }
