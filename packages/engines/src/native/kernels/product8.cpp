#include "product8.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "vectors.h"

namespace kernels {
namespace {

// 181, less the most that rounding 32 values can add.
constexpr float maxSetLength = 178;
// AVX2 adds two products before we can, and saturates. A weight is stored as up to 255, and 255 * 128 just fits.
constexpr float maxPairSum = 127;

// Without these, a row's mean would gather in one place.
constexpr auto signs = [] {
  std::array<float, maxLength / lanes> signs{};
  for (uint32_t i = 0; i < signs.size(); i++) signs[i] = (i * i * 0x9e3779b1u) >> 31 ? -1 : 1;
  return signs;
}();

// Sums and differences among `count` vectors that lie `gap` floats apart.
template <int count, bool isFirst>
void mix(float* values, int length, int gap) {
  for (int block = 0; block < length; block += count * gap) {
    for (int at = block; at < block + gap; at += lanes) {
      Floats v[count];
#pragma GCC unroll 8
      for (int i = 0; i < count; i++) v[i] = load(values + at + i * gap) * (isFirst ? signs[at / lanes + i] : 1);
#pragma GCC unroll 3
      for (int bit = 1; bit < count; bit *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < count; i++) {
          if (i & bit) continue;
          const Floats difference = v[i] - v[i + bit];
          v[i] += v[i + bit];
          v[i + bit] = difference;
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < count; i++) store(values + at + i * gap, v[i]);
    }
  }
}

// Mixes whole vectors and never their lanes, which needs no shuffles and spreads outliers well enough. The blocks are
// the largest power of two that divides the length. Gives the factor that would keep the row's Euclidean length.
float rotate(float* values, int length) {
  const int block = length & -length;
  mix<8, true>(values, length, lanes);
  int gap = 8 * lanes;
  for (; gap * 8 <= block; gap *= 8) mix<8, false>(values, length, gap);
  if (gap * 4 == block) mix<4, false>(values, length, gap);
  if (gap * 2 == block) mix<2, false>(values, length, gap);
  return std::sqrt(float(lanes) / block);
}

// Of each four values, the first two go to one 16-bit sum and the last two to the other.
template <typename Vector>
Vector sumsOfSets(Vector values) {
  values += partners<1>(values);
  return values + partners<4>(values);
}

float smallestStep(const float* values, int length) {
  Floats squaredLength = {}, pairSum = {};
  for (int group = 0; group < length; group += groupLength) {
    Floats squares = {}, pairs = {};
    for (int i = 0; i < groupLength; i += lanes) {
      const Floats sizes = magnitude(load(values + group + i));
      squares += sizes * sizes;
      pairs = max(pairs, sizes + partners<1>(sizes));
    }
    squaredLength = max(squaredLength, sumsOfSets(squares));
    pairSum = max(pairSum, pairs);
  }
  return std::max({std::sqrt(highest(squaredLength)) / maxSetLength, highest(pairSum) / maxPairSum, 1e-18f});
}

// Gives the sum of each lane.
Integers roundGroup(const float* values, float inverseStep, int32_t* words) {
  Integers total = {};
  for (int half = 0; half < groupLength; half += 4 * lanes) {
    Integers rounded[4];
    for (int i = 0; i < 4; i++) total += rounded[i] = nearest(load(values + half + i * lanes) * inverseStep);
    store(reinterpret_cast<int8_t*>(words) + half, rounded);
  }
  return total;
}

}  // namespace

void Rows8::resize(int newCount, int newLength) {
  count = newCount;
  length = newLength;
  stride = roundUp(length / 4 + length / groupLength + 1, panelWidth);
  words.resize(std::max(words.size(), size_t(count) * stride));
  scales.resize(count);
}

void Rows8::set(int row, float* values, float factor) {
  factor *= rotate(values, length);
  const float step = smallestStep(values, length), inverse = 1 / step;
  scales[row] = step * factor;
  int32_t *to = &words[size_t(row) * stride], *starts = to + length / 4, start = 0;
  for (int group = 0; group < length; group += groupLength) {
    const Integers offsets = sumsOfSets(roundGroup(values + group, inverse, to + group / 4)) * -128;
    *starts++ = int32_t(uint16_t(offsets[0]) | uint32_t(offsets[2]) << 16);
    start += offsets[0] + offsets[2];
  }
  *starts = start;
}

float packColumn8(float* values, int length, Line* panel, int column) {
  const float factor = rotate(values, length), step = smallestStep(values, length);
  for (int group = 0; group < length; group += groupLength) {
    int32_t words[linesPerGroup];
    roundGroup(values + group, 1 / step, words);
    for (const int32_t word : words) panel++->ofColumn[column] = word ^ 0x80808080;
  }
  return step * factor;
}

void multiply8Together(const Left& rows, const Right& weights, const Result& result) {
  constexpr int panelsAtOnce = 4;
#pragma omp for schedule(static)
  for (int panel = 0; panel < weights.panels; panel += panelsAtOnce) {
    multiply8(rows, weights.part(panel, std::min(panelsAtOnce, weights.panels - panel)),
              {result.values + panel * panelWidth, result.stride, result.accumulates});
  }
}

}  // namespace kernels
