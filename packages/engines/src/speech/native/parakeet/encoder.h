// The FastConformer encoder, where nearly all the time goes.
#pragma once

#include "attention.h"
#include "convolution.h"
#include "subsampling.h"

namespace parakeet {

class Encoder {
 public:
  Encoder(const Weights& weights, int threads);
  ~Encoder();

  // Gives a frame for each 80 ms, as the decoder takes it. They last until the next call.
  const Frames& encode(const Frames& spectrum);

 private:
  struct Norm;
  struct FeedForward;
  struct Layer;

  // Every thread of an OpenMP team calls each of these.
  void run(const Layer& layer);
  void feedForward(const FeedForward& block);
  void normalise(const Norm& norm);
  void addBranch(const kernels::Right& weights);

  const int threads;
  Subsampling subsampling;
  std::vector<Layer> layers;
  const kernels::Right toDecoder;
  // The most frames that the layers' attention is prepared for.
  int reach = 0;

  // `stream` is what every block reads and adds to.
  Frames stream, branch, hidden, output;
  kernels::Rows8 rows, hiddenRows;
};

}  // namespace parakeet
