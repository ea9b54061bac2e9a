#include "subsampling.h"

namespace parakeet {
namespace {

using namespace kernels;

constexpr int channels = 256, taps = 9;
constexpr int firstBands = melBands / 2, secondBands = melBands / 4, thirdBands = melBands / 8;
// The whole of the first convolution's output would take 3 MB a second, so it is made and used a little at a time.
constexpr int framesAtOnce = 16;

const std::string prefix = "encoder.subsampling.";
const float zeros[channels] = {};

// A convolution's output: the channels of each band at its three latest moments, which is all that the next one reads.
template <int bands>
struct Recent {
  Recent() { cells.resize(3 * bands, channels); }
  float* at(int time, int band) { return cells[time % 3 * bands + band]; }

  // Filters each channel around twice the time and band.
  void filter(const Subsampling::Filter& filter, int time, int band, int endTime, float* to) {
    const float* from[taps];
    for (int tap = 0; tap < taps; tap++) {
      const int t = 2 * time - 1 + tap / 3, b = 2 * band - 1 + tap % 3;
      from[tap] = t < 0 || t >= endTime || b < 0 ? zeros : at(t, b);
    }
    const float *weights = filter.taps.data(), *biases = filter.biases;
    for (int i = 0; i < channels; i += lanes) {
      Floats total = load(biases + i);
      for (int tap = 0; tap < taps; tap++) total += load(from[tap] + i) * load(weights + tap * channels + i);
      store(to + i, total);
    }
  }

  Frames cells;
};

void filterSpectrum(const Subsampling::Filter& filter, const Frames& spectrum, int time, Recent<firstBands>& output) {
  float padded[3][1 + melBands] = {};
  for (int row = 0; row < 3; row++) {
    const int t = 2 * time - 1 + row;
    if (t >= 0 && t < spectrum.count) std::copy_n(spectrum[t], melBands, padded[row] + 1);
  }
  for (int i = 0; i < channels; i += lanes) {
    Floats weights[taps];
    for (int tap = 0; tap < taps; tap++) weights[tap] = load(&filter.taps[tap * channels + i]);
    const Floats biases = load(filter.biases + i);
    float* to = output.at(time, 0) + i;
    for (int band = 0; band < firstBands; band++, to += output.cells.stride) {
      Floats total = biases;
      for (int tap = 0; tap < taps; tap++) total += weights[tap] * padded[tap / 3][2 * band + tap % 3];
      store(to, max(total, Floats{}));
    }
  }
}

// One moment of a separable convolution: each channel is filtered, and then the channels are mixed.
template <int bands>
void separable(Recent<2 * bands>& input, int endTime, const Subsampling::Filter& filter, const Right& mix, int time,
               Recent<bands>& output) {
  thread_local Rows8 rows;
  rows.resize(bands, channels);
  for (int band = 0; band < bands; band++) {
    alignas(64) float filtered[channels];
    input.filter(filter, time, band, endTime, filtered);
    rows.set(band, filtered);
  }
  multiply8(rows, mix, {output.at(time, 0), output.cells.stride});
  for (int band = 0; band < bands; band++) {
    float* cell = output.at(time, band);
    for (int i = 0; i < channels; i += lanes) store(cell + i, max(load(cell + i), Floats{}));
  }
}

}  // namespace

Subsampling::Filter::Filter(const Weights& weights, const std::string& layer)
    : taps(parakeet::taps * channels), biases(weights.floats(layer + ".bias", channels)) {
  const float* byChannel = weights.floats(layer + ".weight", taps.size());
  for (size_t i = 0; i < taps.size(); i++) taps[i] = byChannel[i % channels * parakeet::taps + i / channels];
}

Subsampling::Subsampling(const Weights& weights)
    : firstFilter(weights, prefix + "layers.0"),
      secondFilter(weights, prefix + "layers.2"),
      thirdFilter(weights, prefix + "layers.5"),
      secondMix(weights.biasedMatrix(prefix + "layers.3", channels, channels)),
      thirdMix(weights.biasedMatrix(prefix + "layers.6", channels, channels)),
      linear(weights.biasedMatrix(prefix + "linear", encoderSize, channels * thirdBands)) {}

void Subsampling::convolve(const Frames& spectrum, int start, int end) {
  thread_local Recent<firstBands> first;
  thread_local Recent<secondBands> second;
  thread_local Recent<thirdBands> third;
  const int firstEnd = (spectrum.count + 1) / 2, secondEnd = (firstEnd + 1) / 2;
  int firstTime = std::max(0, 4 * start - 3), secondTime = std::max(0, 2 * start - 1);
  for (int time = start; time < end; time++) {
    for (; secondTime < std::min(2 * time + 2, secondEnd); secondTime++) {
      for (; firstTime < std::min(2 * secondTime + 2, firstEnd); firstTime++) {
        filterSpectrum(firstFilter, spectrum, firstTime, first);
      }
      separable(first, firstEnd, secondFilter, secondMix, secondTime, second);
    }
    separable(second, secondEnd, thirdFilter, thirdMix, time, third);
    alignas(64) float byChannel[channels * thirdBands];
    for (int band = 0; band < thirdBands; band++) {
      const float* cell = third.at(time, band);
      for (int channel = 0; channel < channels; channel++) byChannel[channel * thirdBands + band] = cell[channel];
    }
    flattened.set(time, byChannel);
  }
}

void Subsampling::run(const Frames& spectrum, Frames& output) {
#pragma omp single
  flattened.resize(output.count, channels * thirdBands);
#pragma omp for schedule(dynamic)
  for (int start = 0; start < output.count; start += framesAtOnce) {
    convolve(spectrum, start, std::min(start + framesAtOnce, output.count));
  }
  multiply8Together(flattened, linear, output.from(0));
}

}  // namespace parakeet
