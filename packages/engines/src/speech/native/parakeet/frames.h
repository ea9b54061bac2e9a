// The model's sizes, and what its layers are built from.
#pragma once

#include "../../../native/kernels/frames.h"
#include "../../../native/weights.h"

namespace parakeet {

using kernels::Frames, kernels::Weights;

constexpr int sampleRate = 16000;
constexpr int melBands = 128;
constexpr int encoderSize = 1024;
constexpr int decoderSize = 640;
// Of the encoder's frames, each of which is made from eight of the spectrum's.
constexpr double frameSeconds = 0.08;

inline Weights openWeights(const std::string& path) { return {path, "Parakeet", "mediabus parakeet 1"}; }

}  // namespace parakeet
