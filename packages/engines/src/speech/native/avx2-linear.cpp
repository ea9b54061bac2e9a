// result[i][j] = inputs[i] · weights[j]: the linear layers, and the convolutions once ggml has unfolded them.

#include <algorithm>
#include <array>
#include <memory>

#include "avx2-kernels.h"
#include "avx2-vectors.h"
#include "../../native/kernels/product16.h"
#include "../../native/kernels/product8.h"

namespace {

// That of `turbo`, whose time is nearly all its encoder's. In 8 bits `base` and `small` made a few more errors.
constexpr int minWidthFor8Bits = 1280;

float* asFloats(const ggml_tensor* tensor, int row, float* buffer) {
  const int length = int(tensor->ne[0]);
  if (tensor->type == GGML_TYPE_F32) return rowOf<float>(tensor, row);
  if (tensor->type == GGML_TYPE_F16) {
    for (int i = 0; i < length; i += lanes) store(buffer + i, widen(rowOf<ggml_fp16_t>(tensor, row) + i));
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

// Repacks a matrix for 8-bit products in its own memory, of which it then needs less. `extra` says where it starts.
void repack(ggml_tensor* weights) {
  static std::vector<Line> packed;
  const int length = int(weights->ne[0]), depth = length / 4, panels = int(weights->ne[1]) / panelWidth;
#pragma omp single
  packed.resize(size_t(panels) * (1 + depth));
#pragma omp for
  for (int output = 0; output < panels * panelWidth; output++) {
    float buffer[maxLength];
    const int panel = output / panelWidth, column = output % panelWidth;
    const float scale = packColumn8(asFloats(weights, output, buffer), length, &packed[panels + panel * depth], column);
    std::memcpy(&packed[panel].ofColumn[column], &scale, sizeof scale);
  }
#pragma omp single
  {
    void* start = weights->data;
    size_t room = ggml_nbytes(weights);
    const size_t size = packed.size() * sizeof(Line);
    GGML_ASSERT(std::align(sizeof(Line), size, start, room));
    weights->extra = std::memcpy(start, packed.data(), size);
    packed = std::vector<Line>();
  }
}

// A wide encoder's linear layers. Nothing else reads their weights.
void multiplyRepacked(ggml_tensor* weights, const ggml_tensor* inputs, ggml_tensor* result) {
  static Rows8 rows;
  if (!weights->extra) repack(weights);
  const int length = int(weights->ne[0]), outputs = int(weights->ne[1]), count = int(inputs->ne[1]);
#pragma omp single
  rows.resize(count, length);
#pragma omp for
  for (int row = 0; row < count; row++) {
    alignas(64) float copy[maxLength];
    std::copy_n(rowOf<float>(inputs, row), length, copy);
    rows.set(row, copy);
  }
  const int panels = outputs / panelWidth;
  const Right packed{static_cast<Line*>(weights->extra) + panels, length / 4, panels,
                     static_cast<float*>(weights->extra)};
  multiply8Together(rows, packed, {rowOf<float>(result, 0), outputs});
}

// The rest of the encoder, and a prompt's tokens. These are bound by arithmetic, so packing as we go costs little.
void multiplyMany(const ggml_tensor* weights, const ggml_tensor* inputs, ggml_tensor* result) {
  constexpr int columnsAtOnce = 4 * panelWidth;
  static Rows16 rows;
  thread_local Columns16 columns;
  float buffer[maxLength];
  const int length = int(weights->ne[0]), outputs = int(weights->ne[1]), count = int(inputs->ne[1]);
#pragma omp single
  rows.resize(count, length);
#pragma omp for
  for (int row = 0; row < count; row++) rows.set(row, asFloats(inputs, row, buffer));

#pragma omp for schedule(guided) nowait
  for (int first = 0; first < outputs; first += columnsAtOnce) {
    const int width = std::min(columnsAtOnce, outputs - first);
    columns.resize(width, length);
    for (int column = 0; column < width; column++) columns.set(column, asFloats(weights, first + column, buffer));
    if (width % panelWidth == 0) {
      multiply16(rows, columns.all(), {rowOf<float>(result, 0) + first, outputs});
      continue;
    }
    std::vector<float> whole(size_t(count) * columnsAtOnce);
    multiply16(rows, columns.all(), {whole.data(), columnsAtOnce});
    for (int row = 0; row < count; row++)
      std::copy_n(&whole[row * columnsAtOnce], width, rowOf<float>(result, row) + first);
  }
}

// The decoder's case, which is bound by reading the weights from memory. Each is read once, for all the inputs.
template <int count>
void multiplyFew(const ggml_tensor* weights, const ggml_tensor* inputs, ggml_tensor* result) {
  const int length = int(weights->ne[0]), outputs = int(weights->ne[1]);
  alignas(64) int16_t rows[count][maxLength];
  float scales[count];
  for (int row = 0; row < count; row++) scales[row] = narrow(rowOf<float>(inputs, row), length, rows[row]);

#pragma omp for nowait
  for (int output = 0; output < outputs; output++) {
    const Block* block = rowOf<Block>(weights, output);
    Floats totals[count] = {};
    for (int i = 0; i < length; i += Block::length, block++) {
      _mm_prefetch((const char*)block + 4096, _MM_HINT_T0);
      const __m256i low = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i*)block->values));
      const __m256i high = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i*)block->values + 1));
      const Floats scale = _mm256_cvtph_ps(_mm_set1_epi16(short(block->scale)));
      for (int row = 0; row < count; row++) {
        const __m256i first = _mm256_madd_epi16(low, *(const __m256i*)(rows[row] + i));
        const __m256i second = _mm256_madd_epi16(high, *(const __m256i*)(rows[row] + i + 16));
        totals[row] += _mm256_cvtepi32_ps(_mm256_add_epi32(first, second)) * scale;
      }
    }
    for (int row = 0; row < count; row++) rowOf<float>(result, row)[output] = sum(totals[row]) * scales[row];
  }
}

}  // namespace

void linear(ggml_tensor* result, bool isEncoder) {
  static constexpr std::array forFew{multiplyFew<1>, multiplyFew<2>, multiplyFew<3>, multiplyFew<4>, multiplyFew<5>};
  ggml_tensor *weights = result->src[0], *inputs = result->src[1];
  const bool isWide = weights->type == GGML_TYPE_Q8_0 && std::min(weights->ne[0], weights->ne[1]) >= minWidthFor8Bits;
  if (isEncoder && isWide) return multiplyRepacked(weights, inputs, result);
  const size_t count = inputs->ne[1];
  const bool isFew = weights->type == GGML_TYPE_Q8_0 && count <= forFew.size();
  (isFew ? forFew[count - 1] : multiplyMany)(weights, inputs, result);
}
