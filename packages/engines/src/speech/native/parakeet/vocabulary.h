// The text of each token. One that begins a word begins with a space, and a special one has no text.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "frames.h"

namespace parakeet {

class Vocabulary {
 public:
  explicit Vocabulary(const Weights& weights);

  std::string_view text(int token) const { return texts[token]; }
  // Gives -1 if no token has this text.
  int find(std::string_view text) const;

 private:
  std::vector<std::string_view> texts;
  std::unordered_map<std::string_view, int> tokens;
};

// The length in bytes of the punctuation mark or white space that `text` starts with, or 0.
size_t markLength(std::string_view text);

}  // namespace parakeet
