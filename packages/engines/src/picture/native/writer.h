// SmolVLM's language model, which has Llama's design.
#pragma once

#include "layers.h"

namespace smolvlm {

class Writer {
 public:
  static constexpr int vocabularySize = 49280, maxTokens = 160;

  explicit Writer(const Weights& weights);

  void embed(int token, float* to) const;
  // Reads `tokens`, which follow the first `position` that it has read, and gives the likeliest next one. Spoils them.
  int next(Matrix& tokens, int position);

 private:
  struct Layer {
    const float *beforeAttention, *beforeHidden;
    Right toQueries, toKeys, toValues, fromAttention, toGates, toHidden, fromHidden;
    Matrix keys{}, values{};
  };

  void run(Layer& layer, Matrix& tokens, int position);
  void attend(const Layer& layer, int row, int head, int count);
  void turn(float* heads, int length, int position) const;

  const uint16_t* embeddings;
  std::vector<Layer> layers;
  const float* last;
  Right toScores;
  // For each position, the cosines and then the sines by which it turns a head.
  Matrix turns;

  Rows8 narrow, wide;
  Matrix queries, gates, hidden, scores;
};

}  // namespace smolvlm
