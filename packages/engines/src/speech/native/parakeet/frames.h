// What passes between the model's layers, and their sizes.
#pragma once

#include <algorithm>
#include <vector>

#include "../kernels/paths.h"
#include "../kernels/vectors.h"

namespace parakeet {

constexpr int sampleRate = 16000;
constexpr int melBands = 128;
constexpr int encoderSize = 1024;
constexpr int decoderSize = 640;
// Of the encoder's frames, each of which is made from eight of the spectrum's.
constexpr double frameSeconds = 0.08;

// A row of floats for each moment. Resizing keeps the memory but not the content.
class Frames {
 public:
  void resize(int newCount, int width) {
    count = newCount;
    // Rows that lie a power of two apart would compete for the same few places in the cache.
    stride = (kernels::roundUp(width, kernels::panelWidth) / kernels::panelWidth | 1) * kernels::panelWidth;
    blocks.resize(std::max(blocks.size(), size_t(count) * stride / kernels::panelWidth));
  }

  float* operator[](int row) { return reinterpret_cast<float*>(blocks.data()) + row * stride; }
  const float* operator[](int row) const { return reinterpret_cast<const float*>(blocks.data()) + row * stride; }

  kernels::Result from(int row, int column = 0) { return {(*this)[row] + column, stride}; }
  kernels::Result added() { return {(*this)[0], stride, true}; }

  int count = 0;
  ptrdiff_t stride = 0;

 private:
  struct alignas(64) Block {
    float values[kernels::panelWidth];
  };
  std::vector<Block> blocks;
};

}  // namespace parakeet
