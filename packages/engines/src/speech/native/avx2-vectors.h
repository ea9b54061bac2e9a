// How the kernels read ggml's tensors.
#pragma once

#include "ggml.h"
#include "../../native/kernels/vectors.h"

using namespace kernels;

inline Floats widen(const ggml_fp16_t* from) { return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i*)from)); }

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
