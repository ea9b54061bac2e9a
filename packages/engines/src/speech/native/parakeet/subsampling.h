// Three convolutions that each halve the spectrum in time and in frequency, and a linear layer over what is left.
#pragma once

#include "../../../native/kernels/product8.h"
#include "frames.h"

namespace parakeet {

class Subsampling {
 public:
  explicit Subsampling(const Weights& weights);

  static int framesFor(int spectrumFrames) { return (spectrumFrames + 7) / 8; }

  // Every thread of an OpenMP team calls this. `output` has its size already.
  void run(const Frames& spectrum, Frames& output);

  // Three by three for each channel, with the channels side by side.
  struct Filter {
    Filter(const Weights& weights, const std::string& layer);
    std::vector<float> taps;
    const float* biases;
  };

 private:
  void convolve(const Frames& spectrum, int first, int end);

  const Filter firstFilter, secondFilter, thirdFilter;
  const kernels::Right secondMix, thirdMix, linear;
  kernels::Rows8 flattened;
};

}  // namespace parakeet
