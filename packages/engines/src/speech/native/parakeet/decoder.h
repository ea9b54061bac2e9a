// The transducer's two small networks: one remembers the tokens so far, and the other joins that to a frame of sound.
#pragma once

#include <array>
#include <memory>

#include "../../../native/kernels/product8.h"
#include "frames.h"

namespace parakeet {

// Text tokens come before it.
constexpr int blank = 8192;

class Decoder {
 public:
  using Vector = std::array<float, decoderSize>;

  struct Memory {
    Vector outputs[2], cells[2], summary;
  };

  struct Prediction {
    // Logarithms of probabilities, for each token and the blank. They last until the next prediction.
    const float* scores;
    int best;
    // The likeliest number of frames to move on by, and the logarithm of its probability.
    int duration;
    float durationScore;
  };

  Decoder(const Weights& weights, int threads);

  // A transcript starts from an empty memory and a blank.
  std::shared_ptr<const Memory> remember(const Memory& before, int token);
  Prediction predict(const Memory& memory, const float* frame);

 private:
  struct Lstm {
    kernels::Right fromInput, fromOutput;
  };

  void multiply(Vector input, const kernels::Right& weights, const kernels::Result& result);

  const int threads;
  const float* const embeddings;
  const Lstm layers[2];
  const kernels::Right toSummary, toScores;
  kernels::Rows8 row;
  Frames gates, scores;
};

}  // namespace parakeet
