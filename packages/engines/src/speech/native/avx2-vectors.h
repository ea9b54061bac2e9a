// Names for the AVX2 instructions that the kernels share.
#pragma once

#include <immintrin.h>

#include <cstdint>

#include "ggml.h"

using Floats = __m256;
using Integers = __m256i;
constexpr int lanes = 8;

inline Floats splat(float value) { return _mm256_set1_ps(value); }
inline Floats load(const float* from) { return _mm256_loadu_ps(from); }
inline Floats load(const ggml_fp16_t* from) { return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i*)from)); }
inline Integers load(const int16_t* from) { return _mm256_loadu_si256((const Integers*)from); }
inline void store(float* to, Floats values) { _mm256_storeu_ps(to, values); }

inline float sum(Floats values) {
  __m128 half = _mm256_castps256_ps128(values) + _mm256_extractf128_ps(values, 1);
  half += _mm_movehl_ps(half, half);
  return half[0] + half[1];
}

// e to the x, to about five digits: a whole power of two, times a polynomial for the rest.
inline Floats exponential(Floats x) {
  const Floats power = _mm256_min_ps(_mm256_max_ps(x * 1.442695f, splat(-60)), splat(60));
  const Floats whole = _mm256_floor_ps(power);
  const Floats f = power - whole;
  const Floats rest = 1.0000026f + f * (0.6930038f + f * (0.2414428f + f * (0.0520115f + f * 0.0135342f)));
  const Integers exponent = _mm256_slli_epi32(_mm256_cvtps_epi32(whole), 23);
  return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(rest), exponent));
}

template <typename Value>
Value* rowOf(const ggml_tensor* tensor, int64_t row, int64_t plane = 0) {
  return reinterpret_cast<Value*>(static_cast<char*>(tensor->data) + row * tensor->nb[1] + plane * tensor->nb[2]);
}

// ggml's Q8_0.
struct Block {
  static constexpr int length = 32;
  ggml_fp16_t scale;
  int8_t values[length];
};
