// The engine's models, each loaded when it is first needed. The two large ones are never in memory together.
#pragma once

#include <optional>
#include <string>

#include "parakeet/parakeet.h"
#include "whisper/transcriber.h"

// All but the first may be empty, or name a file that is not there yet.
struct ModelPaths {
  std::string whisper, parakeet, detector, larger;
};

class Models {
 public:
  // Loads those that every recording needs, while the first one is still being decoded.
  Models(ModelPaths paths, int threads);

  bool hasParakeet() const;
  bool hasLarger() const;

  Whisper& whisper();
  // The quickest Whisper there is, to tell languages with.
  Whisper& detector();
  // The best Whisper there is. This unloads Parakeet, and the next one unloads this.
  Whisper& larger();
  parakeet::Parakeet& parakeet();

 private:
  const ModelPaths paths;
  const int threads;
  std::optional<Whisper> loadedWhisper, loadedDetector, loadedLarger;
  std::optional<parakeet::Parakeet> loadedParakeet;
};
