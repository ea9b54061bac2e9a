#include "stretches.h"

#include <cmath>

namespace {

constexpr int longestStretch = 6 * framesPerSecond;
constexpr int clearPause = framesPerSecond * 2 / 5;
constexpr int slightPause = framesPerSecond / 12;
// Less sound than this says little of its language.
constexpr int leastSound = framesPerSecond * 3 / 2;
constexpr int leastSoundOfPart = framesPerSecond * 3 / 4;
// A pause is this many decibels below the speech around it.
constexpr float pauseDepth = 25;

// The places that have this much sound on each side.
Span middleOf(const Timeline& timeline, Span span, int sound) {
  for (int seen = 0; seen < sound && span.size() > 0;) seen += timeline.isSound(span.from++);
  for (int seen = 0; seen < sound && span.size() > 0;) seen += timeline.isSound(--span.to);
  return span;
}

std::optional<Stretch> afterBestCut(const Timeline& timeline, Span span, int sound) {
  const Span middle = middleOf(timeline, span, sound);
  if (middle.size() <= 0) return std::nullopt;
  const float quiet = timeline.speechLevel(span) - pauseDepth;
  Stretch best{{middle.from, span.to}, 0};
  float quietest = INFINITY;
  for (int place = middle.from, pause = 0; place < middle.to; place++) {
    pause = !timeline.isSound(place) || timeline.level(place) < quiet ? pause + 1 : 0;
    if (pause > best.pauseBefore) best = {{place - pause / 2, span.to}, pause};
    if (best.pauseBefore > 0) continue;
    float loudness = 0;
    for (int near = place - slightPause; near <= place + slightPause; near++) loudness += timeline.level(near);
    if (loudness < quietest) quietest = loudness, best.span.from = place;
  }
  return best;
}

void divide(const Timeline& timeline, Stretch stretch, std::vector<Stretch>& stretches) {
  const std::optional<Stretch> second = afterBestCut(timeline, stretch.span, leastSound);
  if (!second || (second->pauseBefore < clearPause && timeline.trimmed(stretch.span).size() <= longestStretch)) {
    return stretches.push_back(stretch);
  }
  divide(timeline, {{stretch.span.from, second->span.from}, stretch.pauseBefore}, stretches);
  divide(timeline, *second, stretches);
}

}  // namespace

std::vector<Stretch> stretchesOf(const Timeline& timeline, Span rest) {
  std::vector<Stretch> stretches;
  // Taking a window at a time keeps the work in step with the recording's length.
  for (int pause = 0; rest.size() > 0;) {
    const Span window = timeline.window(rest, 10 * longestStretch);
    divide(timeline, {window, pause}, stretches);
    if (window.to == rest.to || stretches.back().span.from == window.from) {
      rest.from = window.to;
      continue;
    }
    // The window's end may be no place to cut, so its last stretch starts the next one.
    rest.from = stretches.back().span.from;
    pause = stretches.back().pauseBefore;
    stretches.pop_back();
  }
  return stretches;
}

std::optional<Stretch> secondPart(const Timeline& timeline, Span span) {
  const std::optional<Stretch> second = afterBestCut(timeline, span, leastSoundOfPart);
  return second && second->pauseBefore >= slightPause ? second : std::nullopt;
}
