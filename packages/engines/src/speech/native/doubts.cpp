#include "doubts.h"

#include <algorithm>

#include "stretches.h"

namespace {

constexpr float leastConfidence = 0.7f;
// A word's sound can start this long before its time, and go on this long after it.
constexpr int slack = framesPerSecond / 4;
// Breath and the fading of a word are this many decibels below speech, or more.
constexpr float fadedBy = 20;
// They do not last this long, as a soft speaker beside a loud one does.
constexpr int softSpeech = framesPerSecond * 3 / 2;

int quietestIn(const Timeline& timeline, Span span) {
  int quietest = span.from;
  for (int place = span.from; place < span.to; place++) {
    if (timeline.level(place) < timeline.level(quietest)) quietest = place;
  }
  return quietest;
}

}  // namespace

float confidenceOf(const std::vector<Piece>& words) {
  float sum = 0;
  for (const Piece& word : words) sum += word.confidence;
  return words.empty() ? 0 : sum / words.size();
}

std::vector<Piece> wordsWithin(const std::vector<Piece>& words, Span span) {
  std::vector<Piece> within;
  for (const Piece& word : words) {
    const int middle = (word.span.from + word.span.to) / 2;
    if (middle >= span.from && middle < span.to) within.push_back(word);
  }
  return within;
}

std::vector<Span> unlikelyStretches(const Timeline& timeline, Span span, const std::vector<Piece>& words) {
  std::vector<Span> unlikely;
  for (const Stretch& stretch : stretchesOf(timeline, span)) {
    const std::vector<Piece> own = wordsWithin(words, stretch.span);
    const bool followsOne = !unlikely.empty() && unlikely.back().to == stretch.span.from;
    if (own.empty() ? !followsOne : confidenceOf(own) >= leastConfidence) continue;
    if (!followsOne) unlikely.push_back(stretch.span);
    unlikely.back().to = stretch.span.to;
  }
  return unlikely;
}

std::vector<Span> gapsIn(const Timeline& timeline, Span span, const std::vector<Piece>& words, int shortestGap) {
  const float least = timeline.speechLevel(span) - fadedBy;
  std::vector<Span> gaps;
  for (size_t next = 0; next <= words.size(); next++) {
    const bool isFirst = next == 0, isLast = next == words.size();
    const Span inner{isFirst ? span.from : words[next - 1].span.to + slack,
                     isLast ? span.to : words[next].span.from - slack};
    if (timeline.soundIn(inner, least) < shortestGap && timeline.soundIn(inner) < softSpeech) continue;
    gaps.push_back({isFirst ? inner.from : quietestIn(timeline, {inner.from - slack, inner.from}),
                    isLast ? inner.to : quietestIn(timeline, {inner.to, inner.to + slack})});
  }
  return gaps;
}
