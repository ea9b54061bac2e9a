// What libwhisper can do but does not export: a shorter window, and several beams decoded side by side.
#pragma once

#include <vector>

#include "whisper.h"

namespace internals {

// One token for the decoder, at its place in one of the beams that the decoder remembers.
struct Step {
  whisper_token token;
  int position, beam;
  bool wantsScores;
};

void setWindow(whisper_context* context, int frames);

// Makes room to remember this many tokens, over all beams.
bool reserve(whisper_context* context, int tokens);

// Gives a row of scores for each step, or null if it fails.
float* decode(whisper_context* context, const std::vector<Step>& steps, int threads);

void copyBeam(whisper_context* context, int from, int to);

constexpr int everyBeam = -1;
void forgetBeam(whisper_context* context, int beam);

}  // namespace internals
