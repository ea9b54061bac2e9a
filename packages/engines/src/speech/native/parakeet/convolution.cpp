#include "convolution.h"

#include <cmath>

namespace parakeet {
namespace {

using namespace kernels;

constexpr int tapCount = 9, margin = tapCount / 2;
constexpr int channelsAtOnce = 64, panelsAtOnce = channelsAtOnce / panelWidth;

}  // namespace

Convolution::Convolution(const Weights& weights, const std::string& layer)
    : toValuesAndGates(weights.matrix(layer + ".pointwise_conv1.weight", 2 * encoderSize, encoderSize)),
      taps(tapCount * encoderSize),
      biases(encoderSize) {
  const auto norm = [&](const char* name) { return weights.floats(layer + ".norm." + name, encoderSize); };
  const float *gains = norm("weight"), *shifts = norm("bias"), *means = norm("running_mean"),
              *variances = norm("running_var");
  const float* byChannel = weights.floats(layer + ".depthwise_conv.weight", taps.size());
  for (int channel = 0; channel < encoderSize; channel++) {
    const float gain = gains[channel] / std::sqrt(variances[channel] + 1e-5f);
    biases[channel] = shifts[channel] - means[channel] * gain;
    for (int tap = 0; tap < tapCount; tap++)
      taps[tap * encoderSize + channel] = byChannel[channel * tapCount + tap] * gain;
  }
}

void Convolution::run(const Rows8& input, Frames& output) const {
#pragma omp for
  for (int first = 0; first < encoderSize; first += channelsAtOnce) runChannels(input, first, output);
}

void Convolution::runChannels(const Left& input, int first, Frames& output) const {
  thread_local Frames threadsValues, threadsGates;
  Frames &values = threadsValues, &gates = threadsGates;
  const int frames = input.rows;
  values.resize(frames + 2 * margin, channelsAtOnce);
  gates.resize(frames, channelsAtOnce);
  multiply8(input, toValuesAndGates.part(first / panelWidth, panelsAtOnce), values.from(margin));
  multiply8(input, toValuesAndGates.part((encoderSize + first) / panelWidth, panelsAtOnce), gates.from(0));
  for (int frame = -margin; frame < frames + margin; frame++) {
    float* row = values[margin + frame];
    const bool isInside = frame >= 0 && frame < frames;
    for (int i = 0; i < channelsAtOnce; i += lanes) {
      store(row + i, isInside ? gated(load(row + i), load(gates[frame] + i)) : Floats{});
    }
  }
  for (int frame = 0; frame < frames; frame++) {
    for (int i = 0; i < channelsAtOnce; i += lanes) {
      Floats total = load(&biases[first + i]);
      for (int tap = 0; tap < tapCount; tap++)
        total += load(values[frame + tap] + i) * load(&taps[tap * encoderSize + first + i]);
      store(output[frame] + first + i, gated(total, total));
    }
  }
}

}  // namespace parakeet
