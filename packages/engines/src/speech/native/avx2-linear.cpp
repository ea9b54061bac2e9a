// result[i][j] = inputs[i] · weights[j]: the linear layers, and the convolutions once ggml has unfolded them.

#include <algorithm>
#include <array>

#include "avx2-kernels.h"
#include "avx2-product.h"
#include "avx2-vectors.h"

namespace {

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

// The decoder's case, which is bound by reading the weights from memory. Each is read once, for all the inputs.
template <int count>
void multiplyFew(const ggml_tensor* weights, const ggml_tensor* inputs, ggml_tensor* result) {
  const int length = int(weights->ne[0]), outputs = int(weights->ne[1]);
  alignas(64) int16_t rows[count][maxRowLength];
  float scales[count];
  for (int row = 0; row < count; row++) scales[row] = narrow(rowOf<float>(inputs, row), length, rows[row]);

#pragma omp for nowait
  for (int output = 0; output < outputs; output++) {
    const Block* block = rowOf<Block>(weights, output);
    Floats totals[count] = {};
    for (int i = 0; i < length; i += Block::length, block++) {
      _mm_prefetch((const char*)block + 4096, _MM_HINT_T0);
      const Integers low = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i*)block->values));
      const Integers high = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i*)block->values + 1));
      const Floats scale = _mm256_cvtph_ps(_mm_set1_epi16(short(block->scale)));
      for (int row = 0; row < count; row++) {
        const Integers first = _mm256_madd_epi16(low, load(rows[row] + i));
        const Integers second = _mm256_madd_epi16(high, load(rows[row] + i + 16));
        totals[row] += _mm256_cvtepi32_ps(_mm256_add_epi32(first, second)) * scale;
      }
    }
    for (int row = 0; row < count; row++) rowOf<float>(result, row)[output] = sum(totals[row]) * scales[row];
  }
}

}  // namespace

void linear(ggml_tensor* result) {
  static constexpr std::array forFew{multiplyFew<1>, multiplyFew<2>, multiplyFew<3>, multiplyFew<4>, multiplyFew<5>};
  const ggml_tensor *weights = result->src[0], *inputs = result->src[1];
  const size_t count = inputs->ne[1];
  const bool isFew = weights->type == GGML_TYPE_Q8_0 && count <= forFew.size();
  (isFew ? forFew[count - 1] : multiplyMany)(weights, inputs, result);
}
