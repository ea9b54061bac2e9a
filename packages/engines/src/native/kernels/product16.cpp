#include "product16.h"

#include <algorithm>
#include <cmath>

#include "vectors.h"

namespace kernels {
namespace {

float stepFor(float squaredLength) { return std::sqrt(squaredLength) / 32000 + 1e-18f; }

}  // namespace

float narrow(const float* from, int length, int16_t* to) {
  Floats even = {}, odd = {};
  for (int i = 0; i < length; i += 2 * lanes) {
    even += load(from + i) * load(from + i);
    odd += load(from + i + lanes) * load(from + i + lanes);
  }
  const float step = stepFor(sum(even + odd)), inverse = 1 / step;
  for (int i = 0; i < length; i += 2 * lanes) {
    const Integers rounded[] = {nearest(load(from + i) * inverse), nearest(load(from + i + lanes) * inverse)};
    store(to + i, rounded);
  }
  return step;
}

void Rows16::resize(int newCount, int newLength) {
  count = newCount;
  length = newLength;
  // Rows that lie a power of two apart would compete for the same few places in the cache.
  stride = length / 2 + panelWidth;
  words.resize(std::max(words.size(), size_t(count) * stride));
  scales.resize(count);
}

void Rows16::set(int row, const float* values, float factor) {
  int16_t narrowed[maxLength];
  scales[row] = narrow(values, length, narrowed) * factor;
  std::memcpy(&words[size_t(row) * stride], narrowed, length * sizeof(int16_t));
}

void Columns16::resize(int count, int length) {
  panels = roundUp(count, panelWidth) / panelWidth;
  depth = length / 2;
  lines.resize(std::max(lines.size(), size_t(panels) * depth));
  scales.resize(panels * panelWidth);
}

void Columns16::set(int column, const float* values) {
  int16_t narrowed[maxLength];
  const int count = depth;
  scales[column] = narrow(values, 2 * count, narrowed);
  Line* panel = &lines[size_t(column / panelWidth) * count];
  for (int i = 0; i < count; i++)
    std::memcpy(&panel[i].ofColumn[column % panelWidth], narrowed + 2 * i, sizeof(int32_t));
}

void Columns16::setAll(const float* matrix, ptrdiff_t stride, int rows) {
  for (int column = 0; column < panels * panelWidth; column += lanes) {
    const auto valuesOf = [&](int row) { return row < rows ? load(matrix + row * stride + column) : Floats{}; };
    Floats squares = {};
    for (int row = 0; row < rows; row++) squares += valuesOf(row) * valuesOf(row);
    for (int i = 0; i < lanes; i++) scales[column + i] = stepFor(squares[i]);
    const Floats inverse = 1 / load(&scales[column]);
    Line* panel = &lines[size_t(column / panelWidth) * depth];
    for (int i = 0; i < depth; i++) {
      const Integers pairs = (nearest(valuesOf(2 * i) * inverse) & 0xffff) | nearest(valuesOf(2 * i + 1) * inverse)
                                                                                 << 16;
      std::memcpy(&panel[i].ofColumn[column % panelWidth], &pairs, sizeof pairs);
    }
  }
}

float weigh(float* scores, int count, float scale) {
  const int padded = roundUp(count, panelWidth);
  std::fill(scores + count, scores + padded, -INFINITY);
  Floats even = splat(-INFINITY), odd = even, total = {};
  for (int i = 0; i < padded; i += 2 * lanes) {
    even = max(even, load(scores + i));
    odd = max(odd, load(scores + i + lanes));
  }
  const float best = highest(max(even, odd));
  for (int i = 0; i < padded; i += lanes) {
    const Floats weights = exponential((load(scores + i) - best) * scale);
    store(scores + i, weights);
    total += weights;
  }
  return sum(total);
}

}  // namespace kernels
