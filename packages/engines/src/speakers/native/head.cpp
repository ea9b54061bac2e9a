#include "head.h"

#include "spectrum.h"

namespace campplus {
namespace {

constexpr int blocks = 4, taps = 3;
// Four neighbouring bands are all that two bands of the next layer depend on.
constexpr int bandsIn = 4, bandsOut = 2;

}  // namespace

Head::Head(const Weights& weights)
    : stemWeights(weights.floats("stem.weight", taps * taps * channels)),
      stemBiases(weights.floats("stem.bias", channels)) {
  for (int layer = 0; layer <= 2 * blocks; layer++) {
    layers.emplace_back(weights, "head." + std::to_string(layer), taps, bandsOut * channels, bandsIn * channels);
  }
}

void Head::Plane::resize(int newSteps, int newBands, int newBandsPerRow) {
  steps = newSteps;
  bands = newBands;
  bandsPerRow = newBandsPerRow;
  rows.resize(steps * bands / bandsPerRow, bandsOut * channels);
}

void Head::readStem(const Frames& spectrum) {
  state.resize(spectrum.count, melBands, bandsOut);
  for (int step = 0; step < state.steps; step++) {
    float near[taps][melBands + 2] = {};
    for (int tap = 0; tap < taps; tap++) {
      const int from = step + tap - 1;
      if (from >= 0 && from < state.steps) std::copy_n(spectrum[from], melBands, near[tap] + 1);
    }
    for (int band = 0; band < melBands; band++) {
      float* to = state.at(step, band);
      for (int channel = 0; channel < channels; channel += lanes) {
        Floats total = load(stemBiases + channel);
        for (int i = 0; i < taps * taps; i++) {
          total += load(stemWeights + i * channels + channel) * near[i % taps][band + i / taps];
        }
        store(to + channel, total);
      }
    }
  }
}

void Head::convolve(const Convolution& layer, Plane& input, const Result& result) {
  const int rowsPerStep = input.bands / bandsOut;
  narrowed.resize(input.steps * rowsPerStep, bandsIn * channels);
  for (int step = 0; step < input.steps; step++) {
    float padded[(melBands + 2) * channels];
    std::fill_n(padded, channels, 0);
    for (int band = 0; band < input.bands; band++) {
      copyRectified(input.at(step, band), channels, padded + (band + 1) * channels);
    }
    std::fill_n(padded + (input.bands + 1) * channels, channels, 0);
    for (int row = 0; row < rowsPerStep; row++) {
      float values[bandsIn * channels];
      std::copy_n(padded + row * bandsOut * channels, bandsIn * channels, values);
      narrowed.set(step * rowsPerStep + row, values);
    }
  }
  layer.apply(narrowed, rowsPerStep, result);
}

void Head::read(const Frames& spectrum, Rows8& output) {
  readStem(spectrum);
  const int steps = spectrum.count;
  for (int block = 0; block < blocks; block++) {
    const bool halves = block % 2 == 0;
    inner.resize(steps, halves ? state.bands / 2 : state.bands, halves ? 1 : bandsOut);
    convolve(layers[2 * block], state, inner.rows.from(0));
    state.resize(steps, inner.bands, bandsOut);
    for (int step = 0; step < steps; step++) {
      for (int band = 0; band < state.bands; band++) {
        float* shortcut = state.at(step, band);
        if (halves) std::copy_n(inner.at(step, band) + channels, channels, shortcut);
        else copyRectified(shortcut, channels, shortcut);
      }
    }
    convolve(layers[2 * block + 1], inner, state.rows.added());
  }
  inner.resize(steps, state.bands / 2, 1);
  convolve(layers.back(), state, inner.rows.from(0));

  output.resize(steps, outputs);
  for (int step = 0; step < steps; step++) {
    float values[outputs];
    for (int band = 0; band < inner.bands; band++) copyRectified(inner.at(step, band), channels, values + band * channels);
    output.set(step, values);
  }
}

}  // namespace campplus
