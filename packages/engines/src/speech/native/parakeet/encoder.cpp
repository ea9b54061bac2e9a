#include "encoder.h"

#include "../../../native/kernels/norm.h"

namespace parakeet {

using namespace kernels;

constexpr int layerCount = 24, hiddenSize = 4096;
// About ten seconds.
constexpr int reachStep = 128;

struct Encoder::Norm {
  Norm(const Weights& weights, const std::string& name)
      : gains(weights.floats(name + ".weight", encoderSize)), shifts(weights.floats(name + ".bias", encoderSize)) {}

  void apply(const float* from, float* to) const { kernels::normalise(from, to, encoderSize, gains, shifts); }

  const float *gains, *shifts;
};

struct Encoder::FeedForward {
  FeedForward(const Weights& weights, const std::string& layer, const std::string& name)
      : norm(weights, layer + "norm_" + name),
        up(weights.biasedMatrix(layer + name + ".linear1", hiddenSize, encoderSize)),
        down(weights.matrix(layer + name + ".linear2.weight", encoderSize, hiddenSize)) {}

  Norm norm;
  Right up, down;
};

struct Encoder::Layer {
  Layer(const Weights& weights, const std::string& layer)
      : first(weights, layer, "feed_forward1"),
        second(weights, layer, "feed_forward2"),
        beforeAttention(weights, layer + "norm_self_att"),
        beforeConvolution(weights, layer + "norm_conv"),
        last(weights, layer + "norm_out"),
        attention(weights, layer + "self_attn"),
        convolution(weights, layer + "conv"),
        afterAttention(weights.matrix(layer + "self_attn.o_proj.weight", encoderSize, encoderSize)),
        afterConvolution(weights.matrix(layer + "conv.pointwise_conv2.weight", encoderSize, encoderSize)) {}

  FeedForward first, second;
  Norm beforeAttention, beforeConvolution, last;
  Attention attention;
  Convolution convolution;
  Right afterAttention, afterConvolution;
};

Encoder::Encoder(const Weights& weights, int threads)
    : threads(threads),
      subsampling(weights),
      toDecoder(weights.biasedMatrix("encoder_projector", decoderSize, encoderSize)) {
  layers.reserve(layerCount);
  for (int i = 0; i < layerCount; i++) layers.emplace_back(weights, "encoder.layers." + std::to_string(i) + ".");
}

Encoder::~Encoder() = default;

const Frames& Encoder::encode(const Frames& spectrum) {
  const int frames = Subsampling::framesFor(spectrum.count);
  if (frames > reach) {
    reach = roundUp(frames, reachStep);
#pragma omp parallel num_threads(threads)
    {
      encodeDistances(reach, rows);
      for (Layer& layer : layers) layer.attention.learn(rows);
    }
  }
  stream.resize(frames, encoderSize);
  branch.resize(frames, encoderSize);
  hidden.resize(frames, hiddenSize);
  output.resize(frames, decoderSize);
  rows.resize(frames, encoderSize);
  hiddenRows.resize(frames, hiddenSize);
#pragma omp parallel num_threads(threads)
  {
    subsampling.run(spectrum, stream);
    for (const Layer& layer : layers) run(layer);
#pragma omp for
    for (int frame = 0; frame < frames; frame++) rows.set(frame, stream[frame]);
    multiply8Together(rows, toDecoder, output.from(0));
  }
  return output;
}

void Encoder::run(const Layer& layer) {
  feedForward(layer.first);
  normalise(layer.beforeAttention);
  layer.attention.run(rows, branch);
  addBranch(layer.afterAttention);
  normalise(layer.beforeConvolution);
  layer.convolution.run(rows, branch);
  addBranch(layer.afterConvolution);
  feedForward(layer.second);
#pragma omp for
  for (int frame = 0; frame < stream.count; frame++) layer.last.apply(stream[frame], stream[frame]);
}

void Encoder::feedForward(const FeedForward& block) {
  normalise(block.norm);
  multiply8Together(rows, block.up, hidden.from(0));
#pragma omp for
  for (int frame = 0; frame < hidden.count; frame++) {
    alignas(64) float activated[hiddenSize];
    const float* from = hidden[frame];
    for (int i = 0; i < hiddenSize; i += lanes) store(activated + i, gated(load(from + i), load(from + i)));
    hiddenRows.set(frame, activated, 0.5f);
  }
  multiply8Together(hiddenRows, block.down, stream.added());
}

void Encoder::normalise(const Norm& norm) {
#pragma omp for
  for (int frame = 0; frame < stream.count; frame++) {
    alignas(64) float normalised[encoderSize];
    norm.apply(stream[frame], normalised);
    rows.set(frame, normalised);
  }
}

void Encoder::addBranch(const Right& weights) {
#pragma omp for
  for (int frame = 0; frame < branch.count; frame++) rows.set(frame, branch[frame]);
  multiply8Together(rows, weights, stream.added());
}

}  // namespace parakeet
