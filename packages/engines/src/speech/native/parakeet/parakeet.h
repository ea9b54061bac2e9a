// NVIDIA's Parakeet TDT 0.6B v3: from one stretch of sound to its words.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace parakeet {

struct Word {
  // Whole UTF-8, with the punctuation that follows it and no space.
  std::string text;
  // In seconds from the first sample.
  double start, end;
  // From 0 to 1.
  float confidence;
};

class Parakeet {
 public:
  // Maps the file that set-up converted. Throws std::runtime_error if it is not such a file.
  Parakeet(const std::string& path, int threads);
  ~Parakeet();

  // Takes 16 kHz samples from -1 to 1. Attention's cost grows with the square of their count, so give it up to about
  // 40 s. A word of `prompt` is spelt as given where the sound is close to it. Call from one thread at a time.
  std::vector<Word> transcribe(const float* samples, size_t count, const std::string& prompt);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts;
};

}  // namespace parakeet
