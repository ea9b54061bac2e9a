#include "timeline.h"

#include <algorithm>
#include <cmath>

#include "recording.h"

namespace {

constexpr int longestWindow = 28 * framesPerSecond;
constexpr int earliestCut = 18 * framesPerSecond;
constexpr int pauseFrames = framesPerSecond / 5;
constexpr int marginFrames = framesPerSecond * 6 / 10;
constexpr int shortestWord = framesPerSecond / 10;

// The level up to which a frame is taken for a pause. It must be both close to the quietest frames and far below the
// loudest, so that neither a soft speaker beside a loud one nor speech in heavy noise is taken for one.
float backgroundLevel(std::vector<float> levels) {
  constexpr float inaudible = -90;
  if (levels.empty()) return inaudible;
  std::sort(levels.begin(), levels.end());
  return std::max(inaudible, std::min(levels[levels.size() / 10] + 6, levels.back() - 20));
}

}  // namespace

Timeline::Timeline(std::vector<float> all) : levels(std::move(all)), background(backgroundLevel(levels)) {
  const int count = int(levels.size());
  int next = 0;
  for (int frame = 0; frame < count; frame++) {
    if (levels[frame] <= background) continue;
    next = std::max(next, frame - marginFrames);
    while (next < std::min(count, frame + marginFrames)) frames.push_back(next++);
  }
}

int Timeline::soundIn(int from, int to) const {
  const auto at = [&](int offset) { return frames.begin() + std::min(position + offset, int(frames.size())); };
  return int(std::count_if(at(std::min(from, to)), at(to), [&](int frame) { return levels[frame] > background; }));
}

bool Timeline::finished() const {
  return soundIn(0, longestWindow) < shortestWord && int(frames.size()) - position <= longestWindow;
}

std::vector<int> Timeline::window() const {
  const auto start = frames.begin() + position;
  if (frames.end() - start <= longestWindow) return {start, frames.end()};

  int cut = longestWindow;
  float quietest = INFINITY;
  for (int middle = earliestCut; middle + pauseFrames <= longestWindow; middle++) {
    float loudness = 0;
    for (int i = middle - pauseFrames; i < middle + pauseFrames; i++)
      loudness += std::max(levels[start[i]], background);
    if (loudness <= quietest) quietest = loudness, cut = middle;
  }
  return {start, start + cut};
}
