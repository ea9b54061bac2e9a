// A recording with its long pauses shortened. A place in it counts the frames that are left.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "recording.h"

struct Span {
  int from, to;

  int size() const { return to - from; }
};

class Timeline {
 public:
  Timeline(const std::string& path, int longestPause);

  Span whole() const { return {0, int(frames.size())}; }
  std::vector<float> samples(Span span);

  // The start of `rest`: all of it if that is no more than `longest`, else up to a pause.
  Span window(Span rest, int longest) const;

  // In decibels, and never below the background.
  float level(int place) const;
  bool isSound(int place, float least = -INFINITY) const { return levels[frames[place]] > std::max(least, background); }
  // Counts the frames of sound that are above `least`.
  int soundIn(Span span, float least = -INFINITY) const;
  // The level that a tenth of the sound in the span is above.
  float speechLevel(Span span) const;

  // Leaves out the background and all up to `least` at both ends, but for a margin, unless there is nothing else.
  Span trimmed(Span span, int margin = 0, float least = -INFINITY) const;

  // The same span in the recording's own frames.
  Span locate(Span span) const;

 private:
  Recording recording;
  std::vector<float> levels;
  float background;
  std::vector<int> frames;
};
