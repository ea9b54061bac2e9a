#include "timeline.h"

#include <algorithm>
#include <cmath>

namespace {

// Half of the stretch that must be quiet around a cut.
constexpr int pauseFrames = framesPerSecond / 5;

// The level up to which a frame is taken for a pause. It must be both close to the quietest frames and far below the
// loudest, so that neither a soft speaker beside a loud one nor speech in heavy noise is taken for one.
float backgroundLevel(std::vector<float> levels) {
  constexpr float inaudible = -90;
  if (levels.empty()) return inaudible;
  std::sort(levels.begin(), levels.end());
  return std::max(inaudible, std::min(levels[levels.size() / 10] + 6, levels.back() - 20));
}

}  // namespace

Timeline::Timeline(const std::string& path, int longestPause)
    : recording(path), levels(recording.levels()), background(backgroundLevel(levels)) {
  const int count = int(levels.size());
  const int marginFrames = longestPause / 2;
  int next = 0;
  for (int frame = 0; frame < count; frame++) {
    if (levels[frame] <= background) continue;
    next = std::max(next, frame - marginFrames);
    while (next < std::min(count, frame + marginFrames)) frames.push_back(next++);
  }
}

std::vector<float> Timeline::samples(Span span) {
  return recording.samples({frames.begin() + span.from, frames.begin() + span.to});
}

Span Timeline::window(Span rest, int longest) const {
  if (rest.size() <= longest) return rest;

  int cut = rest.from + longest;
  float quietest = INFINITY;
  for (int middle = rest.from + longest * 2 / 3; middle + pauseFrames <= rest.from + longest; middle++) {
    float loudness = 0;
    for (int place = middle - pauseFrames; place < middle + pauseFrames; place++) loudness += level(place);
    if (loudness <= quietest) quietest = loudness, cut = middle;
  }
  return {rest.from, cut};
}

float Timeline::level(int place) const { return std::max(levels[frames[place]], background); }

int Timeline::soundIn(Span span, float least) const {
  int count = 0;
  for (int place = span.from; place < span.to; place++) count += isSound(place, least);
  return count;
}

float Timeline::speechLevel(Span span) const {
  std::vector<float> sound;
  for (int place = span.from; place < span.to; place++) {
    if (isSound(place)) sound.push_back(level(place));
  }
  if (sound.empty()) return background;
  std::sort(sound.begin(), sound.end());
  return sound[sound.size() * 9 / 10];
}

Span Timeline::trimmed(Span span, int margin, float least) const {
  if (soundIn(span, least) == 0) return span;
  Span sound = span;
  while (!isSound(sound.from, least)) sound.from++;
  while (!isSound(sound.to - 1, least)) sound.to--;
  return {std::max(span.from, sound.from - margin), std::min(span.to, sound.to + margin)};
}

Span Timeline::locate(Span span) const {
  // A model puts a boundary anywhere in a pause, which may be on the far side of what was taken out.
  span = trimmed(span);
  const int last = std::clamp(span.to - 1, 0, whole().to - 1);
  if (span.size() <= 0) return {frames[last] + 1, frames[last] + 1};
  return {frames[span.from], frames[last] + 1};
}
