#include "spectrum.h"

#include <cfloat>
#include <numeric>

#include "../../native/kernels/fourier.h"

namespace campplus {
namespace {

using namespace kernels;

constexpr int sampleRate = 16000, hop = 160, windowLength = 400;
constexpr float preemphasis = 0.97f;

double melsOf(double hertz) { return std::log1p(hertz / 700); }

struct Tables {
  Tables() {
    for (int i = 0; i < windowLength; i++) {
      window[i] = std::pow(0.5 - 0.5 * std::cos(2 * M_PI * i / (windowLength - 1)), 0.85) / 32768;
    }
    const double lowest = melsOf(20), step = (melsOf(sampleRate / 2) - lowest) / (melBands + 1);
    for (int band = 0; band < melBands; band++) {
      for (int bin = 0; bin < Fourier::bins; bin++) {
        const double place = (melsOf(double(bin) * sampleRate / Fourier::length) - lowest) / step;
        if (const double height = 1 - std::abs(place - band - 1); height > 0) filters[band].emplace_back(bin, height);
      }
    }
  }

  Fourier fourier;
  float window[windowLength];
  std::vector<std::pair<int, float>> filters[melBands];
};

void computeFrames(const int16_t* samples, int first, Frames& spectrum) {
  static const Tables tables;
  Floats values[Fourier::length] = {};
  const int frames = std::min(lanes, spectrum.count - first);
  for (int lane = 0; lane < frames; lane++) {
    const int16_t* frame = samples + (first + lane) * hop;
    const float offset = (1 - preemphasis) * std::accumulate(frame, frame + windowLength, 0) / windowLength;
    // The window is zero at the first sample.
    for (int i = 1; i < windowLength; i++) {
      values[tables.fourier.placeOf(i)][lane] = (frame[i] - preemphasis * frame[i - 1] - offset) * tables.window[i];
    }
  }
  tables.fourier.toPowers(values);
  for (int band = 0; band < melBands; band++) {
    Floats power = {};
    for (const auto& [bin, weight] : tables.filters[band]) power += values[bin] * weight;
    for (int lane = 0; lane < frames; lane++) spectrum[first + lane][band] = std::log(std::max(power[lane], FLT_EPSILON));
  }
}

}  // namespace

void computeSpectrum(const std::vector<int16_t>& samples, Frames& spectrum) {
  spectrum.resize(1 + (int(samples.size()) - windowLength) / hop, melBands);
  for (int first = 0; first < spectrum.count; first += lanes) computeFrames(samples.data(), first, spectrum);
  for (int band = 0; band < melBands; band += lanes) {
    Floats mean = {};
    for (int row = 0; row < spectrum.count; row++) mean += load(spectrum[row] + band) / float(spectrum.count);
    for (int row = 0; row < spectrum.count; row++) store(spectrum[row] + band, load(spectrum[row] + band) - mean);
  }
}

}  // namespace campplus
