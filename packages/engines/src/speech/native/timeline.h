// A recording with its long pauses taken out, to be worked through a window at a time.
#pragma once

#include <utility>
#include <vector>

class Timeline {
 public:
  explicit Timeline(std::vector<float> levels);

  bool finished() const;

  // The recording's frames that come next: all that are left if they are no more than `longest`, else up to a pause.
  std::vector<int> window(int longest) const;

  // How many frames between these two places in the window are louder than the background.
  int soundIn(int from, int to) const;

  // Where in the recording the sound between these two places in the window starts and ends.
  std::pair<int, int> locate(int from, int to) const;

  void advance(int count) { position += count; }

 private:
  bool isSound(int place) const { return levels[frames[position + place]] > background; }

  std::vector<float> levels;
  float background;
  std::vector<int> frames;
  int position = 0;
};
