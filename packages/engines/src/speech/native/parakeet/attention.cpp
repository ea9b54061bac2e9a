#include "attention.h"

#include <cmath>

namespace parakeet {
namespace {

using namespace kernels;

constexpr int headSize = Attention::headSize, panelsPerHead = headSize / panelWidth;
// Few enough that their scores stay in the cache, and that the distances which they need are nearly the same.
constexpr int queriesAtOnce = 12;

void project(const Left& input, const Right& weights, int head, Frames& output) {
  output.resize(input.rows, headSize);
  multiply8(input, weights.part(head * panelsPerHead, panelsPerHead), output.from(0));
}

void setBiased(Rows16& rows, const Frames& queries, int first, int count, const float* biases) {
  rows.resize(count, headSize);
  for (int row = 0; row < count; row++) {
    float biased[headSize];
    for (int i = 0; i < headSize; i += lanes) store(biased + i, load(queries[first + row] + i) + load(biases + i));
    rows.set(row, biased);
  }
}

// What a thread keeps from one head to the next, so as not to allocate.
struct Scratch {
  Frames projected, scores, distanceScores;
  Columns16 keys, values;
  Rows16 rows;
};

}  // namespace

void encodeDistances(int reach, Rows8& distances) {
#pragma omp single
  distances.resize(2 * reach, encoderSize);
  float rates[encoderSize / 2];
  for (int i = 0; i < encoderSize / 2; i++) rates[i] = std::pow(10000.0, -2.0 * i / encoderSize);
#pragma omp for
  for (int row = 0; row < 2 * reach; row++) {
    float waves[encoderSize];
    for (int i = 0; i < encoderSize / 2; i++) {
      waves[2 * i] = std::sin((reach - row) * rates[i]);
      waves[2 * i + 1] = std::cos((reach - row) * rates[i]);
    }
    distances.set(row, waves);
  }
}

Attention::Attention(const Weights& weights, const std::string& layer)
    : toQueries(weights.matrix(layer + ".q_proj.weight", encoderSize, encoderSize)),
      toKeys(weights.matrix(layer + ".k_proj.weight", encoderSize, encoderSize)),
      toValues(weights.matrix(layer + ".v_proj.weight", encoderSize, encoderSize)),
      toDistanceKeys(weights.matrix(layer + ".relative_k_proj.weight", encoderSize, encoderSize)),
      contentBiases(weights.floats(layer + ".bias_u", encoderSize)),
      distanceBiases(weights.floats(layer + ".bias_v", encoderSize)) {}

void Attention::learn(const Rows8& distances) {
  Frames projected;
#pragma omp for
  for (int head = 0; head < heads; head++) {
    project(distances, toDistanceKeys, head, projected);
    distanceKeys[head].resize(projected.count, headSize);
    for (int row = 0; row < projected.count; row++) distanceKeys[head].set(row, projected[row]);
  }
#pragma omp single nowait
  release(toDistanceKeys);
}

void Attention::run(const Rows8& input, Frames& output) const {
#pragma omp for
  for (int head = 0; head < heads; head++) runHead(input, head, output);
}

void Attention::runHead(const Left& input, int head, Frames& output) const {
  thread_local Scratch scratch;
  auto& [projected, scores, distanceScores, keys, values, rows] = scratch;
  const int frames = input.rows, padded = roundUp(frames, panelWidth);
  const Right distances = distanceKeys[head].all();
  const int reach = distances.panels * panelWidth / 2;

  project(input, toKeys, head, projected);
  keys.resize(frames, headSize);
  for (int frame = 0; frame < frames; frame++) keys.set(frame, projected[frame]);
  project(input, toValues, head, projected);
  values.resize(headSize, padded);
  values.setAll(projected[0], projected.stride, frames);
  project(input, toQueries, head, projected);

  scores.resize(queriesAtOnce, padded);
  distanceScores.resize(queriesAtOnce, padded + queriesAtOnce + 2 * panelWidth);
  for (int first = 0; first < frames; first += queriesAtOnce) {
    const int count = std::min(queriesAtOnce, frames - first);
    setBiased(rows, projected, first, count, contentBiases + head * headSize);
    multiply16(rows, keys.all(), scores.from(0));

    // Query q and key k find their distance in column reach - q + k.
    const int firstPanel = (reach - (first + count - 1)) / panelWidth;
    const int endPanel = roundUp(reach - first + frames, panelWidth) / panelWidth;
    setBiased(rows, projected, first, count, distanceBiases + head * headSize);
    multiply16(rows, distances.part(firstPanel, endPanel - firstPanel), distanceScores.from(0));

    rows.resize(count, padded);
    for (int row = 0; row < count; row++) {
      float* own = scores[row];
      const float* shifted = distanceScores[row] + reach - (first + row) - firstPanel * panelWidth;
      for (int i = 0; i < frames; i += lanes) store(own + i, load(own + i) + load(shifted + i));
      const float total = weigh(own, frames, 1 / std::sqrt(float(headSize)));
      rows.set(row, own, 1 / total);
    }
    multiply16(rows, values.all(), output.from(first, head * headSize));
  }
}

}  // namespace parakeet
