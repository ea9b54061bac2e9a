// softmax(queries · keys) · values for each head, without ever holding more than a few rows of scores.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "avx2-kernels.h"
#include "avx2-vectors.h"
#include "../../native/kernels/product16.h"

namespace {

// The same in every Whisper model.
constexpr int headSize = 64;
constexpr int maxKeys = 1536;
constexpr int queriesAtOnce = 24;

struct Attention {
  explicit Attention(ggml_tensor* result)
      : result(result), queries(result->src[0]), keys(result->src[1]), values(result->src[2]), mask(result->src[3]) {
    std::memcpy(&scale, result->op_params, sizeof scale);
    GGML_ASSERT(queries->ne[0] == headSize && keyCount <= maxKeys);
  }

  float* output(int query, int head) const { return rowOf<float>(result, head, query); }

  ggml_tensor *result, *queries, *keys, *values, *mask;
  const int heads = int(queries->ne[2]);
  const int queryCount = int(queries->ne[1]);
  // Only the decoder's attention to its own tokens has a mask. The other two kinds look at the window.
  const int keyCount = mask ? int(keys->ne[1]) : windowFrames;
  const int paddedKeyCount = roundUp(keyCount, panelWidth);
  float scale;
};

// The encoder's case.
void attendMany(const Attention& task, int head) {
  thread_local Columns16 keys, values;
  thread_local Rows16 rows;
  thread_local std::vector<float> floats;
  const int padded = task.paddedKeyCount;
  floats.resize(size_t(headSize) * padded);
  keys.resize(task.keyCount, headSize);
  for (int key = 0; key < task.keyCount; key++) {
    float row[headSize];
    for (int i = 0; i < headSize; i += lanes) {
      store(row + i, widen(rowOf<ggml_fp16_t>(task.keys, key, head) + i));
      store(&floats[key * headSize + i], widen(rowOf<ggml_fp16_t>(task.values, key, head) + i));
    }
    keys.set(key, row);
  }
  values.resize(headSize, padded);
  values.setAll(floats.data(), headSize, task.keyCount);

  float* scores = floats.data();
  for (int first = 0; first < task.queryCount; first += queriesAtOnce) {
    const int count = std::min(queriesAtOnce, task.queryCount - first);
    rows.resize(count, headSize);
    for (int row = 0; row < count; row++) rows.set(row, rowOf<float>(task.queries, first + row, head));
    multiply16(rows, keys.all(), {scores, padded});
    rows.resize(count, padded);
    for (int row = 0; row < count; row++) {
      const float total = weigh(scores + row * padded, task.keyCount, task.scale);
      rows.set(row, scores + row * padded, 1 / total);
    }
    multiply16(rows, values.all(), {task.output(first, head), task.heads * headSize});
  }
}

// A head's rows lie too far apart for the processor to see what is coming.
const ggml_fp16_t* fetchRow(const ggml_tensor* tensor, int row, int head) {
  const char* ahead = rowOf<char>(tensor, row + 16, head);
  _mm_prefetch(ahead, _MM_HINT_T0);
  _mm_prefetch(ahead + 64, _MM_HINT_T0);
  _mm_prefetch(ahead + 127, _MM_HINT_T0);
  return rowOf<ggml_fp16_t>(tensor, row, head);
}

// The decoder's case.
void attendOne(const Attention& task, int query, int head) {
  float scores[maxKeys];
  const float* asked = rowOf<float>(task.queries, query, head);
  for (int key = 0; key < task.keyCount; key++) {
    const ggml_fp16_t* row = fetchRow(task.keys, key, head);
    Floats products = splat(0);
    for (int i = 0; i < headSize; i += lanes) products += load(asked + i) * widen(row + i);
    scores[key] = sum(products) + (task.mask ? _cvtsh_ss(rowOf<ggml_fp16_t>(task.mask, query)[key]) : 0);
  }
  const float total = weigh(scores, task.keyCount, task.scale);
  Floats sums[headSize / lanes] = {};
  for (int key = 0; key < task.keyCount; key++) {
    const ggml_fp16_t* row = fetchRow(task.values, key, head);
    for (int i = 0; i < headSize; i += lanes) sums[i / lanes] += widen(row + i) * scores[key];
  }
  for (int i = 0; i < headSize; i += lanes) store(task.output(query, head) + i, sums[i / lanes] / total);
}

}  // namespace

void attention(ggml_tensor* result) {
  const Attention task(result);
  const bool isMany = !task.mask && task.queryCount >= queriesAtOnce;
#pragma omp for nowait
  for (int head = 0; head < task.heads; head++) {
    if (isMany)
      attendMany(task, head);
    else
      for (int query = 0; query < task.queryCount; query++) attendOne(task, query, head);
  }
}
