// A WAV file on disk, read a stretch at a time so that memory does not grow with its length.
#pragma once

#include <fstream>
#include <string>
#include <vector>

// A frame is 20 ms: one position of the encoder, and one step of the decoder's timestamps.
constexpr int framesPerSecond = 50;
constexpr int samplesPerFrame = 320;

class Recording {
 public:
  // Throws unless the file is 16 kHz mono 16-bit PCM, and holds all that its header says.
  explicit Recording(const std::string& path);

  // The loudness of every frame, in decibels below full scale.
  std::vector<float> levels();

  // The samples of these frames, joined.
  std::vector<float> samples(const std::vector<int>& frames);

 private:
  void readFrame(float* samples);

  std::ifstream file;
  std::streamoff dataStart = 0;
  int frameCount = 0;
};
