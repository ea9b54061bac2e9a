// Which frames of its 30 s window the encoder works on. Its time is in step with their number.
#pragma once

#include <vector>

#include "../timeline.h"

namespace whisper {

constexpr int windowFrames = 30 * framesPerSecond;

struct Row {
  // It starts as the frame in the middle of these, which may lie in the silence after the sound.
  Span span;
  // Attention counts it as this many frames.
  float count = 1;
};

enum class Extent {
  // The sound and half a second. It will do for the language, but makes speech seem like noise.
  tight,
  // With silence to end on. A model has never heard a window end early, and may say the sound twice or leave off.
  padded,
  // For `turbo`: all 30 s, with a few rows standing for the silence.
  sampled,
  // Every frame, as in OpenAI's own program.
  full,
};

// In order.
std::vector<Row> rowsFor(const Timeline& timeline, Span sound, Extent extent);

}  // namespace whisper
