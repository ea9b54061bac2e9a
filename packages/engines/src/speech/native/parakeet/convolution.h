// A layer's convolution over time, with the gated linear layer before it and the normalisation after it.
#pragma once

#include "../../../native/kernels/product8.h"
#include "frames.h"

namespace parakeet {

class Convolution {
 public:
  Convolution(const Weights& weights, const std::string& layer);

  // Every thread of an OpenMP team calls this.
  void run(const kernels::Rows8& input, Frames& output) const;

 private:
  void runChannels(const kernels::Left& input, int first, Frames& output) const;

  const kernels::Right toValuesAndGates;
  // With the batch normalisation folded in, and the channels side by side.
  std::vector<float> taps, biases;
};

}  // namespace parakeet
