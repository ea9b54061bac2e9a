// The matrix products' inner loops, once for each instruction set. All of them read the same layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace kernels {

// A panel is sixteen columns of a product's right side, as a run of lines.
constexpr int panelWidth = 16;

// The next four 8-bit values, or two 16-bit ones, of each of a panel's columns.
struct alignas(64) Line {
  int32_t ofColumn[panelWidth];
};

// In 8 bits, this many lines can be summed in 16 bits without overflow. product8.h says why.
constexpr int linesPerGroup = 16;

// The longest row in any of our models: the hidden layer of Whisper's `turbo`.
constexpr int maxLength = 5120;

struct Left {
  Left part(int firstRow, int rowCount) const { return {words + firstRow * stride, stride, rowCount, scales + firstRow}; }

  // A row has a word for each line of a panel. In 8 bits it goes on with a word for each group, which holds the starts
  // of its two 16-bit sums, and one for the start of a 32-bit sum. They take out the 128 that was added to each weight.
  const int32_t* words;
  ptrdiff_t stride;
  int rows;
  const float* scales;
};

struct Right {
  Right part(int firstPanel, int panelCount) const {
    const int column = firstPanel * panelWidth;
    return {lines + ptrdiff_t(firstPanel) * depth, depth, panelCount, scales + column,
            biases ? biases + column : biases};
  }

  const Line* lines;
  // Lines in each panel.
  int depth;
  int panels;
  const float* scales;
  const float* biases = nullptr;
};

// Whole panels are written, so a row must have room for them.
struct Result {
  Result from(int row, int column) const { return {values + row * stride + column, stride, accumulates}; }

  float* values;
  ptrdiff_t stride;
  // Whether the product is added to what is there.
  bool accumulates = false;
};

using Product = void (*)(const Left&, const Right&, const Result&);

struct Path {
  const char* name;
  bool isSupported;
  Product in8Bits, in16Bits;
};

Path avx512Path(), avxVnniPath(), avx2Path(), i8mmPath(), dotProductPath(), portablePath();

// The fastest first.
std::vector<Path> allPaths();

// The fastest that this processor has, or the one that MEDIABUS_CPU names. Throws if that cannot be had.
const Path& chosenPath();

}  // namespace kernels
