// A recording with its long pauses taken out, to be worked through a window at a time.
#pragma once

#include <vector>

class Timeline {
 public:
  explicit Timeline(std::vector<float> levels);

  // Whether what is left holds too little sound to be a word.
  bool finished() const;

  // The recording's frames that come next: all that are left if the model can take them, else up to a pause.
  std::vector<int> window() const;

  // How many frames between these two places in the window are louder than the background.
  int soundIn(int from, int to) const;

  void advance(int count) { position += count; }

 private:
  std::vector<float> levels;
  float background;
  std::vector<int> frames;
  int position = 0;
};
