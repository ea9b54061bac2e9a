// Matrix products in 16 bits, for attention and wherever a right side is used too few times to repay packing it in 8.
//
// Every row is scaled to a Euclidean length of 32,000. No dot product of two such rows can overflow 32 bits, and a
// typical value keeps about ten bits.
#pragma once

#include <vector>

#include "paths.h"

namespace kernels {

// Writes `length` values, a multiple of 16, as integers. Gives the factor that restores them.
float narrow(const float* from, int length, int16_t* to);

// The left side of a product. Threads may set different rows at once.
class Rows16 {
 public:
  void resize(int count, int length);
  // The row stands for `values` times `factor`.
  void set(int row, const float* values, float factor = 1);

  operator Left() const { return {words.data(), stride, count, scales.data()}; }

 private:
  int count = 0, length = 0, stride = 0;
  std::vector<int32_t> words;
  std::vector<float> scales;
};

// The right side of a product. What fills up its last panel is left over from earlier use.
class Columns16 {
 public:
  void resize(int count, int length);
  void set(int column, const float* values);
  // Sets every column from a matrix that lies row after row. Past its `rows` they are zero.
  void setAll(const float* matrix, ptrdiff_t stride, int rows);

  Right all() const { return {lines.data(), depth, panels, scales.data()}; }

 private:
  int panels = 0, depth = 0;
  std::vector<Line> lines;
  std::vector<float> scales;
};

inline void multiply16(const Left& rows, const Right& columns, const Result& result) {
  chosenPath().in16Bits(rows, columns, result);
}

// Softmax, but for its last step: turns `count` scores, times `scale`, into weights, and gives their sum to divide by.
// It writes zeros up to the end of the last panel.
float weigh(float* scores, int count, float scale);

}  // namespace kernels
