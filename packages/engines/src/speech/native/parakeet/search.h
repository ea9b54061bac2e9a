// Finds the tokens of a stretch. It takes the likeliest at each step, and also follows any name that could be meant.
#pragma once

#include "decoder.h"
#include "names.h"

namespace parakeet {

struct Emission {
  int token, frame, duration;
  // The model's own, with no name's bonus.
  float probability;
};

std::vector<Emission> search(Decoder& decoder, const Frames& frames, const Names& names);

}  // namespace parakeet
