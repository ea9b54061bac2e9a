// Whisper's encoder, over some of its window's frames. rows.h chooses them.
#pragma once

#include <vector>

#include "layers.h"
#include "rows.h"

namespace whisper {

// A window of sound, as the decoder gets it.
struct Encoding {
  std::vector<Row> rows;
  // For each row. The last norm is left to the decoder.
  Frames values;
  // The logarithm of each row's count, and zeros to the end of a panel.
  std::vector<float> logCounts;
};

class Encoder {
 public:
  Encoder(const ModelFile& file, Bits bits);

  // The result stays until the next call.
  const Encoding& encode(const std::vector<float>& samples, std::vector<Row> rows);

 private:
  struct Layer {
    SelfAttention attention;
    FeedForward feedForward;
  };

  void embed(const std::vector<float>& samples);
  void run(const Layer& layer);

  const ModelFile& file;
  const int width;
  const Tensor positions;
  const Linear firstConvolution, secondConvolution;
  std::vector<Layer> layers;
  Encoding encoding;
  Frames spectrum, hidden;
};

}  // namespace whisper
