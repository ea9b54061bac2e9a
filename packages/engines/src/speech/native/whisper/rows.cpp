#include "rows.h"

#include <algorithm>

namespace whisper {
namespace {

struct Sample {
  int frame, count;
};

// `turbo` gathers what it hears in the silent frames too, and each position has its own part in that, so evenly spaced
// ones will not do. The eight that count once are where its attention rests when it finds nothing. The others were
// chosen and weighted by least squares, so that attention to them gives what attention to all the silence gives, over
// every head and layer, for two clips at the full window. They hold for the pinned weights alone.
constexpr Sample samplesOfSilence[] = {
    {218, 6},   {227, 4},  {233, 4},   {244, 7},   {253, 6},   {263, 8},   {267, 6},   {273, 9},   {284, 6},
    {308, 7},   {314, 10}, {320, 11},  {337, 11},  {349, 7},   {356, 6},   {370, 4},   {376, 8},   {384, 11},
    {395, 17},  {412, 11}, {434, 51},  {471, 40},  {493, 44},  {527, 22},  {538, 1},   {565, 1},   {566, 1},
    {582, 35},  {617, 32}, {683, 22},  {712, 22},  {733, 41},  {784, 45},  {806, 43},  {864, 49},  {937, 37},
    {972, 4},   {982, 25}, {1004, 35}, {1051, 33}, {1070, 19}, {1092, 57}, {1160, 28}, {1192, 33}, {1212, 59},
    {1281, 17}, {1309, 3}, {1341, 64}, {1363, 55}, {1375, 4},  {1389, 11}, {1392, 13}, {1419, 17}, {1438, 24},
    {1447, 18}, {1454, 1}, {1455, 1},  {1456, 1},  {1457, 1},  {1464, 3},  {1467, 10}, {1477, 8},  {1487, 3},
    {1488, 2},  {1492, 3}, {1494, 3},  {1497, 2},  {1499, 1}};
// At their whole weight the samples make speech sound somewhat like silence, which is English to the model.
constexpr float shareOfSilence = 0.6f;
// The convolutions see the sound's end from this far.
constexpr int fadingFrames = 4;

// A pause is this many decibels below speech, and keeps this many frames away from any.
constexpr float pauseDepth = 25;
constexpr int pauseMargin = 2;
constexpr int pauseFramesInRow = 4;

std::vector<Row> eachOf(int frames) {
  std::vector<Row> rows;
  for (int frame = 0; frame < std::min(frames, windowFrames); frame++) rows.push_back({{frame, frame + 1}});
  return rows;
}

std::vector<Row> withPausesJoined(const Timeline& timeline, Span sound) {
  const float least = timeline.speechLevel(sound) - pauseDepth;
  const auto isPause = [&](int frame) {
    const int from = std::max(0, frame - pauseMargin), to = std::min(sound.size(), frame + pauseMargin + 1);
    return frame > 0 && frame < sound.size() && timeline.soundIn({sound.from + from, sound.from + to}, least) == 0;
  };
  std::vector<Row> rows;
  for (int frame = 0; frame < sound.size() + fadingFrames; frame = rows.back().span.to) {
    int count = 1;
    while (count < pauseFramesInRow && isPause(frame) && isPause(frame + count)) count++;
    rows.push_back({{frame, frame + count}, float(count)});
  }
  return rows;
}

void addSilence(std::vector<Row>& rows) {
  const int first = rows.back().span.to;
  int total = 0;
  for (const auto& [frame, count] : samplesOfSilence) total += frame >= first ? count : 0;
  for (const auto& [frame, count] : samplesOfSilence) {
    if (frame < first) continue;
    rows.push_back({{frame, frame + 1}, std::max(1.0f, shareOfSilence * count * (windowFrames - first) / total)});
  }
}

}  // namespace

std::vector<Row> rowsFor(const Timeline& timeline, Span sound, Extent extent) {
  if (extent == Extent::tight) return eachOf(std::max(sound.size() + framesPerSecond / 2, 128));
  if (extent == Extent::padded) return eachOf(std::max(sound.size() + 160, 512));
  if (extent == Extent::full) return eachOf(windowFrames);
  std::vector<Row> rows = withPausesJoined(timeline, sound);
  addSilence(rows);
  return rows;
}

}  // namespace whisper
