#include "decoder.h"

#include <cmath>

namespace parakeet {
namespace {

using namespace kernels;

constexpr int tokenCount = blank + 1, durationCount = 5, gateCount = 4 * decoderSize;

Right lstmMatrix(const Weights& weights, const std::string& suffix) {
  Right matrix = weights.matrix("decoder.lstm.weight_" + suffix, gateCount, decoderSize);
  matrix.biases = weights.floats("decoder.lstm.bias_" + suffix, gateCount);
  return matrix;
}

Floats hyperbolicTangent(Floats x) { return gated(splat(2), 2 * x) - 1; }

// Turns scores into logarithms of probabilities, and gives the best one's index.
int normalise(float* scores, int count) {
  const int whole = count / lanes * lanes;
  Floats tops = splat(*std::max_element(scores + whole, scores + count)), totals = {};
  for (int i = 0; i < whole; i += lanes) tops = max(tops, load(scores + i));
  const float top = highest(tops);
  const int best = int(std::find(scores, scores + count - 1, top) - scores);
  for (int i = 0; i < whole; i += lanes) totals += exponential(load(scores + i) - top);
  for (int i = whole; i < count; i++) totals[0] += std::exp(scores[i] - top);
  const float shift = top + std::log(sum(totals));
  for (int i = 0; i < count; i++) scores[i] -= shift;
  return best;
}

}  // namespace

Decoder::Decoder(const Weights& weights, int threads)
    : threads(threads),
      embeddings(weights.floats("decoder.embedding.weight", tokenCount * decoderSize)),
      layers{{lstmMatrix(weights, "ih_l0"), lstmMatrix(weights, "hh_l0")},
             {lstmMatrix(weights, "ih_l1"), lstmMatrix(weights, "hh_l1")}},
      toSummary(weights.biasedMatrix("decoder.decoder_projector", decoderSize, decoderSize)),
      toScores(weights.biasedMatrix("joint.head", tokenCount + durationCount, decoderSize)) {
  row.resize(1, decoderSize);
  gates.resize(1, gateCount);
  scores.resize(1, tokenCount + durationCount);
}

void Decoder::multiply(Vector input, const Right& weights, const Result& result) {
  row.set(0, input.data());
#pragma omp parallel num_threads(threads)
  multiply8Together(row, weights, result);
}

std::shared_ptr<const Decoder::Memory> Decoder::remember(const Memory& before, int token) {
  const auto after = std::make_shared<Memory>();
  Vector input;
  std::copy_n(embeddings + token * decoderSize, decoderSize, input.data());
  for (int layer = 0; layer < 2; layer++) {
    multiply(input, layers[layer].fromInput, gates.from(0));
    multiply(before.outputs[layer], layers[layer].fromOutput, gates.added());
    for (int i = 0; i < decoderSize; i += lanes) {
      const auto gate = [&](int index) { return load(gates[0] + index * decoderSize + i); };
      const Floats cell = gated(hyperbolicTangent(gate(2)), gate(0)) + gated(load(&before.cells[layer][i]), gate(1));
      store(&after->cells[layer][i], cell);
      store(&input[i], gated(hyperbolicTangent(cell), gate(3)));
    }
    after->outputs[layer] = input;
  }
  multiply(input, toSummary, {after->summary.data(), 0});
  return after;
}

Decoder::Prediction Decoder::predict(const Memory& memory, const float* frame) {
  Vector joined;
  for (int i = 0; i < decoderSize; i += lanes)
    store(&joined[i], max(load(frame + i) + load(&memory.summary[i]), Floats{}));
  multiply(joined, toScores, scores.from(0));
  float *tokens = scores[0], *durations = tokens + tokenCount;
  const int best = normalise(tokens, tokenCount), duration = normalise(durations, durationCount);
  return {tokens, best, duration, durations[duration]};
}

}  // namespace parakeet
