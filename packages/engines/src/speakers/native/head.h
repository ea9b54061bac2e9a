// CAM++'s residual blocks over time and frequency, which take 80 bands down to 10.
#pragma once

#include "convolution.h"

namespace campplus {

// It keeps its working memory, so each thread has its own.
class Head {
 public:
  static constexpr int channels = 32, outputs = 10 * channels;

  explicit Head(const Weights& weights);
  // A row for each of the spectrum's.
  void read(const Frames& spectrum, Rows8& output);

 private:
  // Each row has 64 values: two bands, or one band and then its shortcut. The rectifier is left to its reader.
  struct Plane {
    void resize(int newSteps, int newBands, int newBandsPerRow);
    float* at(int step, int band) { return rows[(step * bands + band) / bandsPerRow] + band % bandsPerRow * channels; }

    Frames rows;
    int steps = 0, bands = 0, bandsPerRow = 1;
  };

  void readStem(const Frames& spectrum);
  void convolve(const Convolution& layer, Plane& input, const Result& result);

  const float *stemWeights, *stemBiases;
  std::vector<Convolution> layers;
  Plane state, inner;
  Rows8 narrowed;
};

}  // namespace campplus
