// What passes between a model's layers.
#pragma once

#include <algorithm>
#include <vector>

#include "paths.h"
#include "vectors.h"

namespace kernels {

// A row of floats for each moment. Resizing keeps the memory but not the content.
class Frames {
 public:
  void resize(int newCount, int width) {
    count = newCount;
    // Rows that lie a power of two apart would compete for the same few places in the cache.
    stride = (roundUp(width, panelWidth) / panelWidth | 1) * panelWidth;
    blocks.resize(std::max(blocks.size(), size_t(count) * stride / panelWidth));
  }

  float* operator[](int row) { return reinterpret_cast<float*>(blocks.data()) + row * stride; }
  const float* operator[](int row) const { return reinterpret_cast<const float*>(blocks.data()) + row * stride; }

  Result from(int row, int column = 0) { return {(*this)[row] + column, stride}; }
  Result added() { return {(*this)[0], stride, true}; }

  int count = 0;
  ptrdiff_t stride = 0;

 private:
  struct alignas(64) Block {
    float values[panelWidth];
  };
  std::vector<Block> blocks;
};

}  // namespace kernels
