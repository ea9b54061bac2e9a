// Turns the decoder's scores into the few tokens that are worth following.
#pragma once

#include <vector>

#include "vocabulary.h"

namespace whisper {

struct Choice {
  Token token;
  float logProbability;
};

// The logarithm of the sum of the exponentials.
float logSum(const float* first, const float* last);

class Chooser {
 public:
  explicit Chooser(const Vocabulary& vocabulary);

  // The tokens that may follow `written`, and whose log probability is within `margin` of the best one's.
  std::vector<Choice> choices(float* scores, const Tokens& written, float margin) const;

 private:
  void forbid(float* scores, const Tokens& written) const;

  const Vocabulary& vocabulary;
  Tokens neverSpoken;
};

}  // namespace whisper
