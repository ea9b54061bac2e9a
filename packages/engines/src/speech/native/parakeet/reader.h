// Has Parakeet read what it can, and checks its work: it skips passages, and writes nonsense for other languages.
#pragma once

#include "../speech-model.h"
#include "parakeet.h"

namespace parakeet {

bool knows(Language language);

class Reader : public SpeechModel {
 public:
  Reader(const std::string& path, int threads) : network(path, threads) {}

  static bool mayKnow(const Part& part);
  std::vector<Part> read(const Part& part, Job& job) override;

 private:
  Parakeet network;
};

}  // namespace parakeet
