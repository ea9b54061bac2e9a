// Matrix products in 16-bit integers, which AVX2 multiplies twice as fast as floats.
//
// Every row is scaled to a Euclidean length of 32,000. No dot product of two such rows can overflow 32 bits, and a
// typical value keeps about ten bits, so Whisper's outlying activations do none of the harm that they do in 8 bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// Writes `length` values, a multiple of 16, as integers. Gives the factor that restores them.
float narrow(const float* from, int length, int16_t* to);

// The left side of a product, row after row.
class Rows {
 public:
  static constexpr int tileHeight = 6;

  void resize(int count, int length);
  void set(int row, const float* from) { scales[row] = narrow(from, length, &values[size_t(row) * length]); }

  int count = 0, length = 0;
  std::vector<int16_t> values;
  std::vector<float> scales;
};

// Sixteen rows of the right side, interleaved so that one load holds a pair of values from each of eight.
class Panel {
 public:
  static constexpr int width = 16;

  void resize(int length) { pairs.resize(length / 2); }
  void set(int row, const float* from);

  // Writes the dot product of each of `rows` with each of our first `columns`. `stride` parts the rows of `result`.
  void multiply(const Rows& rows, float* result, int64_t stride, int columns = width) const;

 private:
  struct alignas(64) Pairs {
    int32_t ofRow[width];
  };
  std::vector<Pairs> pairs;
  float scales[width] = {};
};

// The longest row in any Whisper model: the hidden layer of `large`.
constexpr int maxRowLength = 5120;
