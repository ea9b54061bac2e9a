// softmax(queries · keys) · values for each head, without ever holding more than a few rows of scores.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "avx2-kernels.h"
#include "avx2-product.h"
#include "avx2-vectors.h"

namespace {

// The same in every Whisper model.
constexpr int headSize = 64;
constexpr int maxKeys = 1536;
constexpr int queriesAtOnce = 4 * Rows::tileHeight;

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
  const int paddedKeyCount = GGML_PAD(keyCount, Panel::width);
  float scale;
};

// Turns a row of scores into weights that are not yet divided by their sum, and gives that sum.
float weigh(const Attention& task, float* scores) {
  std::fill(scores + task.keyCount, scores + task.paddedKeyCount, -INFINITY);
  Floats highest = splat(-INFINITY), total = splat(0);
  for (int i = 0; i < task.paddedKeyCount; i += lanes) highest = _mm256_max_ps(highest, load(scores + i));
  float candidates[lanes];
  store(candidates, highest);
  const float best = *std::max_element(candidates, candidates + lanes);
  for (int i = 0; i < task.paddedKeyCount; i += lanes) {
    const Floats weights = exponential((load(scores + i) - best) * task.scale);
    store(scores + i, weights);
    total += weights;
  }
  return sum(total);
}

// A head's keys and values, packed as the right sides of its two products.
struct PackedHead {
  void pack(const Attention& task, int head) {
    columns.assign(size_t(headSize) * task.paddedKeyCount, 0);
    for (int key = 0; key < task.keyCount; key++) {
      float row[headSize];
      for (int i = 0; i < headSize; i += lanes) store(row + i, load(rowOf<ggml_fp16_t>(task.keys, key, head) + i));
      keys[key / Panel::width].resize(headSize);
      keys[key / Panel::width].set(key % Panel::width, row);
      const ggml_fp16_t* value = rowOf<ggml_fp16_t>(task.values, key, head);
      for (int i = 0; i < headSize; i++) columns[i * task.paddedKeyCount + key] = _cvtsh_ss(value[i]);
    }
    for (int i = 0; i < headSize; i++) {
      values[i / Panel::width].resize(task.paddedKeyCount);
      values[i / Panel::width].set(i % Panel::width, &columns[i * task.paddedKeyCount]);
    }
  }

  Panel keys[maxKeys / Panel::width], values[headSize / Panel::width];
  std::vector<float> columns;
};

// The encoder's case.
void attendMany(const Attention& task, int head) {
  thread_local PackedHead packed;
  thread_local Rows rows;
  thread_local std::vector<float> scores;
  const int stride = task.paddedKeyCount;
  packed.pack(task, head);
  scores.resize(queriesAtOnce * stride);
  for (int first = 0; first < task.queryCount; first += queriesAtOnce) {
    rows.resize(std::min(queriesAtOnce, task.queryCount - first), headSize);
    for (int row = 0; row < rows.count; row++) rows.set(row, rowOf<float>(task.queries, first + row, head));
    for (int key = 0; key < stride; key += Panel::width)
      packed.keys[key / Panel::width].multiply(rows, &scores[key], stride);

    rows.resize(rows.count, stride);
    for (int row = 0; row < rows.count; row++) {
      const float total = weigh(task, &scores[row * stride]);
      rows.set(row, &scores[row * stride]);
      rows.scales[row] /= total;
    }
    for (int i = 0; i < headSize; i += Panel::width) {
      packed.values[i / Panel::width].multiply(rows, task.output(first, head) + i, task.heads * headSize);
    }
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
    for (int i = 0; i < headSize; i += lanes) products += load(asked + i) * load(row + i);
    scores[key] = sum(products) + (task.mask ? _cvtsh_ss(rowOf<ggml_fp16_t>(task.mask, query)[key]) : 0);
  }
  const float total = weigh(task, scores);
  Floats sums[headSize / lanes] = {};
  for (int key = 0; key < task.keyCount; key++) {
    const ggml_fp16_t* row = fetchRow(task.values, key, head);
    for (int i = 0; i < headSize; i += lanes) sums[i / lanes] += load(row + i) * scores[key];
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
