// What both halves of SmolVLM are built from.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "../../native/kernels/product8.h"
#include "../../native/kernels/frames.h"
#include "../../native/weights.h"

namespace smolvlm {

using namespace kernels;
using Matrix = Frames;

constexpr int headSize = 64;
// Of a token, be it a piece of a word or of the picture.
constexpr int tokenSize = 960;

inline float dot(const float* a, const float* b, int length) {
  Floats total = {};
  for (int i = 0; i < length; i += lanes) total += load(a + i) * load(b + i);
  return sum(total);
}

}  // namespace smolvlm
