#include "timeline.h"

#include <algorithm>
#include <cmath>

#include "recording.h"

namespace {

// Half of the stretch that must be quiet around a cut.
constexpr int pauseFrames = framesPerSecond / 5;
// What is kept of a pause on each side of a sound.
constexpr int marginFrames = framesPerSecond * 6 / 10;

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
  int count = 0;
  for (int place = from; place < to; place++) count += isSound(place);
  return count;
}

std::pair<int, int> Timeline::locate(int from, int to) const {
  int last = std::max(0, to - 1), first = std::min(from, last);
  // The model puts a boundary anywhere in a pause, which may be on the far side of what was taken out.
  if (soundIn(from, to) > 0) {
    while (!isSound(first)) first++;
    while (!isSound(last)) last--;
  }
  return {frames[position + first], frames[position + last] + 1};
}

bool Timeline::finished() const { return position == int(frames.size()); }

std::vector<int> Timeline::window(int longest) const {
  const auto start = frames.begin() + position;
  if (frames.end() - start <= longest) return {start, frames.end()};

  int cut = longest;
  float quietest = INFINITY;
  for (int middle = longest * 2 / 3; middle + pauseFrames <= longest; middle++) {
    float loudness = 0;
    for (int i = middle - pauseFrames; i < middle + pauseFrames; i++)
      loudness += std::max(levels[start[i]], background);
    if (loudness <= quietest) quietest = loudness, cut = middle;
  }
  return {start, start + cut};
}
