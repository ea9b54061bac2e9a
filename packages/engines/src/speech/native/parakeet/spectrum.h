// What the model hears: the logarithm of 128 mel bands every 10 ms, each band normalised over the stretch.
#pragma once

#include "frames.h"

namespace parakeet {

// Gives no frames for under 20 ms of sound.
void computeSpectrum(const float* samples, size_t count, int threads, Frames& spectrum);

}  // namespace parakeet
