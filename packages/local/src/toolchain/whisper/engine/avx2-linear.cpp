// result[i][j] = inputs[i] · weights[j]: the linear layers, and the convolutions once ggml has unfolded them.

#include <algorithm>

#include "avx2-kernels.h"
#include "avx2-product.h"
#include "avx2-vectors.h"

namespace {

// With fewer inputs than this, packing the weights costs more than it saves.
constexpr int fewInputs = 8;

const float* asFloats(const ggml_tensor* tensor, int row, float* buffer) {
  const int length = int(tensor->ne[0]);
  if (tensor->type == GGML_TYPE_F32) return rowOf<float>(tensor, row);
  if (tensor->type == GGML_TYPE_F16) {
    for (int i = 0; i < length; i += lanes) store(buffer + i, load(rowOf<ggml_fp16_t>(tensor, row) + i));
    return buffer;
  }
  GGML_ASSERT(tensor->type == GGML_TYPE_Q8_0);
  const Block* block = rowOf<Block>(tensor, row);
  for (float* to = buffer; to < buffer + length; to += Block::length, block++) {
    const Floats scale = splat(_cvtsh_ss(block->scale));
    for (int i = 0; i < Block::length; i += lanes) {
      store(to + i, _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadu_si64(block->values + i))) * scale);
    }
  }
  return buffer;
}

// The encoder's case, which is bound by arithmetic.
void multiplyMany(const ggml_tensor* weights, const ggml_tensor* inputs, ggml_tensor* result) {
  static Rows rows;
  thread_local Panel panel;
  float buffer[maxRowLength];
  const int length = int(weights->ne[0]), outputs = int(weights->ne[1]);
#pragma omp single
  rows.resize(int(inputs->ne[1]), length);
#pragma omp for
  for (int row = 0; row < rows.count; row++) rows.set(row, asFloats(inputs, row, buffer));

  panel.resize(length);
#pragma omp for schedule(guided) nowait
  for (int first = 0; first < outputs; first += Panel::width) {
    const int columns = std::min(Panel::width, outputs - first);
    for (int column = 0; column < columns; column++) panel.set(column, asFloats(weights, first + column, buffer));
    panel.multiply(rows, rowOf<float>(result, 0) + first, outputs, columns);
  }
}

float dot(const Block* block, const int16_t* input, int length) {
  const auto half = [&](int at) {
    return _mm256_madd_epi16(_mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i*)(block->values + at))), load(input + at));
  };
  Floats total = splat(0);
  for (const int16_t* end = input + length; input < end; input += Block::length, block++) {
    _mm_prefetch((const char*)block + 2048, _MM_HINT_T0);
    const Floats scale = _mm256_cvtph_ps(_mm_set1_epi16(short(block->scale)));
    total += _mm256_cvtepi32_ps(_mm256_add_epi32(half(0), half(16))) * scale;
  }
  return sum(total);
}

// The decoder's case, which is bound by reading the weights from memory.
void multiplyFew(const ggml_tensor* weights, const ggml_tensor* inputs, ggml_tensor* result) {
  thread_local Rows threadsRows;
  Rows& rows = threadsRows;
  const int length = int(weights->ne[0]), outputs = int(weights->ne[1]);
  rows.resize(int(inputs->ne[1]), length);
  for (int row = 0; row < rows.count; row++) rows.set(row, rowOf<float>(inputs, row));
#pragma omp for nowait
  for (int output = 0; output < outputs; output++) {
    for (int row = 0; row < rows.count; row++) {
      const float product = dot(rowOf<Block>(weights, output), &rows.values[row * length], length);
      rowOf<float>(result, row)[output] = product * rows.scales[row];
    }
  }
}

}  // namespace

void linear(ggml_tensor* result) {
  const ggml_tensor *weights = result->src[0], *inputs = result->src[1];
  const bool isFew = weights->type == GGML_TYPE_Q8_0 && inputs->ne[1] < fewInputs;
  (isFew ? multiplyFew : multiplyMany)(weights, inputs, result);
}
