#include "avx2-product.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "avx2-vectors.h"

float narrow(const float* from, int length, int16_t* to) {
  Floats even = splat(0), odd = splat(0);
  for (int i = 0; i < length; i += 2 * lanes) {
    even += load(from + i) * load(from + i);
    odd += load(from + i + lanes) * load(from + i + lanes);
  }
  const float scale = std::sqrt(sum(even + odd)) / 32000 + 1e-18f;
  const Floats inverse = splat(1 / scale);
  for (int i = 0; i < length; i += 2 * lanes) {
    const Integers first = _mm256_cvtps_epi32(load(from + i) * inverse);
    const Integers second = _mm256_cvtps_epi32(load(from + i + lanes) * inverse);
    _mm256_storeu_si256((Integers*)(to + i), _mm256_permute4x64_epi64(_mm256_packs_epi32(first, second), 0xd8));
  }
  return scale;
}

void Rows::resize(int newCount, int newLength) {
  count = newCount;
  length = newLength;
  // The last tile is computed whole, though only its real rows are stored.
  values.resize(std::max(values.size(), size_t(count + tileHeight) * length));
  scales.resize(count);
}

void Panel::set(int row, const float* from) {
  int16_t values[maxRowLength];
  const int count = int(pairs.size());
  scales[row] = narrow(from, 2 * count, values);
  Pairs* to = pairs.data();
  for (int i = 0; i < count; i++) std::memcpy(&to[i].ofRow[row], values + 2 * i, sizeof(int32_t));
}

void Panel::multiply(const Rows& rows, float* result, int64_t stride, int columns) const {
  constexpr int height = Rows::tileHeight;
  for (int top = 0; top < rows.count; top += height) {
    // Twelve sums, two loads, a broadcast and a product fill the sixteen registers.
    __v8si sums[height][2] = {};
    const int16_t* left = &rows.values[size_t(top) * rows.length];
    for (const Pairs& right : pairs) {
      const Integers low = _mm256_load_si256((const Integers*)right.ofRow);
      const Integers high = _mm256_load_si256((const Integers*)right.ofRow + 1);
#pragma GCC unroll 6
      for (int row = 0; row < height; row++) {
        const Integers pair = _mm256_broadcastd_epi32(_mm_loadu_si32(left + row * rows.length));
        sums[row][0] += __v8si(_mm256_madd_epi16(pair, low));
        sums[row][1] += __v8si(_mm256_madd_epi16(pair, high));
        // Keeps the compiler from putting off the additions, for which it would run out of registers.
        asm("" : "+x"(sums[row][0]), "+x"(sums[row][1]));
      }
      left += 2;
    }
#pragma GCC unroll 6
    for (int row = 0; row < height; row++) {
      if (top + row >= rows.count) break;
      float partial[width];
      float* to = result + (top + row) * stride;
      for (int half = 0; half < 2; half++) {
        const Floats factors = load(scales + half * lanes) * rows.scales[top + row];
        store((columns == width ? to : partial) + half * lanes,
              _mm256_cvtepi32_ps(Integers(sums[row][half])) * factors);
      }
      if (columns < width) std::copy_n(partial, columns, to);
    }
  }
}
