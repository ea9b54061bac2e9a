#include "spectrum.h"

#include <cmath>

namespace whisper {
namespace {

using namespace kernels;

constexpr int hop = 160, half = 200, windowLength = 2 * half;
// In powers of ten below the loudest.
constexpr float range = 8;

// The window is symmetrical, so its two halves are folded together, and each wave has the window in it.
struct Waves {
  Waves() {
    for (int bin = 0; bin < spectrumBins; bin++) {
      for (int i = 0; i < half; i++) {
        const double window = (0.5 + 0.5 * std::cos(M_PI * i / half)) * (i == 0 ? 0.5 : 1);
        cosines[bin][i] = float(window * std::cos(2 * M_PI * bin * i / windowLength));
        sines[bin][i] = float(window * std::sin(2 * M_PI * bin * i / windowLength));
      }
    }
  }

  float cosines[spectrumBins][half], sines[spectrumBins][half];
};

// Eight rows at once, one in each lane.
void powersOf(const std::vector<float>& samples, int firstRow, Floats* powers) {
  static const Waves waves;
  const auto sampleAt = [&](int at) { return size_t(std::abs(at)) < samples.size() ? samples[std::abs(at)] : 0; };
  Floats sums[half], differences[half];
  for (int lane = 0; lane < lanes; lane++) {
    for (int i = 0, middle = (firstRow + lane) * hop; i < half; i++) {
      sums[i][lane] = sampleAt(middle + i) + sampleAt(middle - i);
      differences[i][lane] = sampleAt(middle + i) - sampleAt(middle - i);
    }
  }
  constexpr int binsAtOnce = 3;
  for (int first = 0; first < spectrumBins; first += binsAtOnce) {
    Floats real[binsAtOnce] = {}, imaginary[binsAtOnce] = {};
    for (int i = 0; i < half; i++) {
      for (int bin = 0; bin < binsAtOnce; bin++) {
        real[bin] += sums[i] * waves.cosines[first + bin][i];
        imaginary[bin] += differences[i] * waves.sines[first + bin][i];
      }
    }
    for (int bin = 0; bin < binsAtOnce; bin++) {
      powers[first + bin] = real[bin] * real[bin] + imaginary[bin] * imaginary[bin];
    }
  }
}

}  // namespace

void computeSpectrum(const std::vector<float>& samples, const std::vector<float>& filters, int count,
                     Frames& spectrum) {
  const int bands = int(filters.size()) / spectrumBins;
  spectrum.resize(count, bands);
  float loudest = -INFINITY;
#pragma omp parallel for reduction(max : loudest)
  for (int first = 0; first < count; first += lanes) {
    Floats powers[spectrumBins];
    powersOf(samples, first, powers);
    for (int band = 0; band < bands; band++) {
      Floats power = {};
      for (int bin = 0; bin < spectrumBins; bin++) {
        if (const float weight = filters[band * spectrumBins + bin]; weight > 0) power += powers[bin] * weight;
      }
      for (int lane = 0; lane < std::min(lanes, count - first); lane++) {
        spectrum[first + lane][band] = std::log10(std::max(power[lane], 1e-10f));
        loudest = std::max(loudest, spectrum[first + lane][band]);
      }
    }
  }
  for (int row = 0; row < count; row++) {
    for (int band = 0; band < bands; band++)
      spectrum[row][band] = std::max(spectrum[row][band], loudest - range) / 4 + 1;
  }
}

}  // namespace whisper
