// Matrix products in 8 bits, for the linear layers. Two things make them both accurate and fast on plain AVX2.
//
// Both sides are first rotated by the same Hadamard matrix. That leaves every dot product as it was, but spreads a
// row's few outlying values over all the others, so that one scale serves the whole row.
//
// The scale holds each set of 32 values that meet in one 16-bit sum to a Euclidean length of 181. No dot product of two
// such sets can pass 181 * 181 = 32,761, so AVX2 adds them without widening, which halves its multiplications.
//
// ../pack-matrix.ts packs weights in the same way.
#pragma once

#include <vector>

#include "paths.h"

namespace kernels {

// A row's length is a multiple of this.
constexpr int groupLength = 4 * linesPerGroup;

// The left side of a product. Threads may set different rows at once.
class Rows8 {
 public:
  void resize(int count, int length);
  // Spoils `values`. The row stands for them times `factor`.
  void set(int row, float* values, float factor = 1);

  operator Left() const { return {words.data(), stride, count, scales.data()}; }

 private:
  int count = 0, length = 0, stride = 0;
  std::vector<int32_t> words;
  std::vector<float> scales;
};

// Writes one output's weights as a column of `panel`, and gives their scale. Spoils `values`.
float packColumn8(float* values, int length, Line* panel, int column);

inline void multiply8(const Left& rows, const Right& weights, const Result& result) {
  chosenPath().in8Bits(rows, weights, result);
}

// Every thread of an OpenMP team calls this, and does its share of the columns. It waits for the others.
void multiply8Together(const Left& rows, const Right& weights, const Result& result);

}  // namespace kernels
