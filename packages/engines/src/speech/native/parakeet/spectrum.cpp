#include "spectrum.h"

#include <cmath>

#include "../../../native/kernels/fourier.h"

namespace parakeet {
namespace {

using namespace kernels;

constexpr int hop = 160, windowLength = 400;
constexpr float preemphasis = 0.97f;

// Slaney's scale: even steps up to 1 kHz, which is 15 mels, and even ratios above.
const double logStep = std::log(6.4) / 27;
double hertzOf(double mels) { return mels < 15 ? mels * 200 / 3 : 1000 * std::exp((mels - 15) * logStep); }

struct Tables {
  Tables() {
    for (int i = 0; i < windowLength; i++) window[i] = 0.5 - 0.5 * std::cos(2 * M_PI * i / (windowLength - 1));
    const double step = (15 + std::log(sampleRate / 2000.0) / logStep) / (melBands + 1);
    for (int band = 0; band < melBands; band++) {
      const double low = hertzOf(band * step), middle = hertzOf((band + 1) * step), high = hertzOf((band + 2) * step);
      for (int bin = 0; bin < Fourier::bins; bin++) {
        const double hertz = double(bin) * sampleRate / Fourier::length;
        const double height = std::min((hertz - low) / (middle - low), (high - hertz) / (high - middle));
        if (height > 0) filters[band].push_back({bin, float(height * 2 / (high - low))});
      }
    }
  }

  Fourier fourier;
  float window[windowLength];
  std::vector<std::pair<int, float>> filters[melBands];
};

// Eight frames at once, one in each lane.
void computeFrames(const float* samples, ptrdiff_t count, int first, Frames& spectrum) {
  static const Tables tables;
  Floats values[Fourier::length] = {};
  const int frames = std::min(lanes, spectrum.count - first);
  for (int lane = 0; lane < frames; lane++) {
    const ptrdiff_t start = ptrdiff_t(first + lane) * hop - windowLength / 2;
    for (ptrdiff_t at = std::max<ptrdiff_t>(start, 0); at < std::min(start + windowLength, count); at++) {
      const float emphasised = samples[at] - (at > 0 ? preemphasis * samples[at - 1] : 0);
      values[tables.fourier.placeOf(at - start)][lane] = emphasised * tables.window[at - start];
    }
  }
  tables.fourier.toPowers(values);
  for (int band = 0; band < melBands; band++) {
    Floats power = splat(0x1p-24f);
    for (const auto& [bin, weight] : tables.filters[band]) power += values[bin] * weight;
    for (int lane = 0; lane < frames; lane++) spectrum[first + lane][band] = std::log(power[lane]);
  }
}

void normalise(Frames& spectrum) {
  double means[melBands] = {}, spreads[melBands] = {};
  const auto forEach = [&](auto visit) {
    for (int frame = 0; frame < spectrum.count; frame++) {
      for (int band = 0; band < melBands; band++) visit(spectrum[frame][band], means[band], spreads[band]);
    }
  };
  forEach([](float value, double& mean, double&) { mean += value; });
  for (double& mean : means) mean /= spectrum.count;
  forEach([](float value, double mean, double& spread) { spread += (value - mean) * (value - mean); });
  for (double& spread : spreads) spread = std::sqrt(spread / (spectrum.count - 1)) + 1e-5;
  forEach([](float& value, double mean, double spread) { value = (value - mean) / spread; });
}

}  // namespace

void computeSpectrum(const float* samples, size_t count, int threads, Frames& spectrum) {
  spectrum.resize(count < 2 * hop ? 0 : int(count / hop), melBands);
  if (spectrum.count == 0) return;
#pragma omp parallel for num_threads(threads)
  for (int first = 0; first < spectrum.count; first += lanes) computeFrames(samples, count, first, spectrum);
  normalise(spectrum);
}

}  // namespace parakeet
