// The log-mel spectrum that Whisper hears.
#pragma once

#include <vector>

#include "../../../native/kernels/frames.h"

namespace whisper {

constexpr int spectrumBins = 201, mostMelBands = 128;

// Fills `count` rows, a hundred for each second. Past the samples there is silence.
void computeSpectrum(const std::vector<float>& samples, const std::vector<float>& filters, int count,
                     kernels::Frames& spectrum);

}  // namespace whisper
