// A layer's self-attention, in which a score depends on what two frames hold and on how far apart they are.
#pragma once

#include "../../../native/kernels/product16.h"
#include "../../../native/kernels/product8.h"
#include "frames.h"

namespace parakeet {

// Sines and cosines of each distance from a key to its query, from `reach` down to 1 - `reach`.
void encodeDistances(int reach, kernels::Rows8& distances);

// Every thread of an OpenMP team calls each method.
class Attention {
 public:
  static constexpr int heads = 8, headSize = encoderSize / heads;

  Attention(const Weights& weights, const std::string& layer);

  // Prepares for up to `reach` frames. This depends on no sound, so it is kept for later stretches.
  void learn(const kernels::Rows8& distances);

  // Gives the heads' outputs side by side.
  void run(const kernels::Rows8& input, Frames& output) const;

 private:
  void runHead(const kernels::Left& input, int head, Frames& output) const;

  const kernels::Right toQueries, toKeys, toValues, toDistanceKeys;
  const float *const contentBiases, *const distanceBiases;
  kernels::Columns16 distanceKeys[heads];
};

}  // namespace parakeet
