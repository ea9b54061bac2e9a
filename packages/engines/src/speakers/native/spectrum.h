// Kaldi's filter banks, which CAM++ was trained on.
#pragma once

#include "../../native/kernels/frames.h"

namespace campplus {

constexpr int melBands = 80;

// A row for each 10 ms of 16 kHz sound, less each band's mean.
void computeSpectrum(const std::vector<int16_t>& samples, kernels::Frames& spectrum);

}  // namespace campplus
