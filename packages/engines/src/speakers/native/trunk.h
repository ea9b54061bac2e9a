// CAM++'s densely connected layers, and the pooling that ends in a voice print.
#pragma once

#include <array>

#include "convolution.h"

namespace campplus {

using Print = std::array<float, 192>;

// It keeps its working memory, so each thread has its own.
class Trunk {
 public:
  explicit Trunk(const Weights& weights);
  Print read(const Rows8& head);

 private:
  // A normalisation and a rectifier, and then a matrix.
  struct Projection {
    Projection(const Weights& weights, const std::string& name, int outputs, int inputs);

    int inputs, paddedInputs;
    const float *scales, *shifts;
    Right matrix;
  };
  struct Layer {
    Projection bottleneck;
    Convolution local;
    Right squeeze, excite;
  };
  struct Block {
    std::vector<Layer> layers;
    int dilation;
    Projection transition;
  };

  void project(const Projection& projection, const Result& result);
  void grow(const Layer& layer, int dilation);
  void computeGates(const Layer& layer);
  Print pool();

  Convolution entry;
  std::vector<Block> blocks;
  Right exit;
  Frames state, hidden, gates;
  Rows8 narrowed;
};

}  // namespace campplus
