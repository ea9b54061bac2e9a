// SmolVLM's eye: a SigLIP encoder, and the projection of its patches into tokens.
#pragma once

#include "layers.h"

namespace smolvlm {

class Vision {
 public:
  static constexpr int edge = 512, tokenCount = 64;

  explicit Vision(const Weights& weights);

  // Takes `edge` rows of `edge` pixels, in RGB, and gives a row for each token.
  Matrix see(const uint8_t* pixels) const;

 private:
  struct Norm {
    const float *scales, *biases;
    void apply(const float* from, float* to) const;
  };
  struct Layer {
    Norm beforeAttention, beforeHidden;
    Right toQueries, toKeys, toValues, fromAttention, toHidden, fromHidden;
  };

  Matrix embed(const uint8_t* pixels) const;
  static void run(const Layer& layer, Matrix& patches, Matrix& heads);
  Matrix toTokens(const Matrix& patches) const;

  Right fromPixels;
  const float* positions;
  std::vector<Layer> layers;
  Norm last;
  // One for each of a token's four rows of patches.
  std::vector<Right> projections;
};

}  // namespace smolvlm
