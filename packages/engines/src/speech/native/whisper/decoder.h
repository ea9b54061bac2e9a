// Whisper's decoder. It remembers the tokens that it is given as a tree, so beams share their beginnings at no cost.
#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "encoder.h"
#include "vocabulary.h"

namespace whisper {

constexpr int textPositions = 448;

class Decoder {
 public:
  // A token that the decoder has been given.
  struct Node {
    const Node* parent;
    int position;
    // For each layer.
    std::vector<float> keysAndValues;
    // Where it listened for the next token: for each head that follows the sound, a share for each row of the encoding.
    std::vector<float> shares;
  };

  struct Step {
    Token token;
    const Node* parent;
  };

  explicit Decoder(const ModelFile& file);

  // The encoding must stay as it is while the decoder is used.
  void listenTo(const Encoding& encoding);

  // Forgets all nodes, takes these tokens one after another, and gives the last one's node.
  const Node* begin(const Tokens& tokens);
  // Takes each step side by side, in one pass over the weights.
  std::vector<const Node*> advance(const std::vector<Step>& steps);

  // Every token's score to follow the last `begin`, or one of the steps of the last `advance`.
  float* scores(int step = 0) { return allScores[step]; }

 private:
  struct Layer {
    SelfAttention attention;
    NormedLinear toKeysAndValues, toQueries;
    Linear fromSound;
    FeedForward feedForward;
    std::vector<Memory> memories;
  };

  const Node* add(Step step);
  void run(int firstScored);
  void run(int index, const Layer& layer);
  void attendToText(int layer, int column);

  const int width, tokenCount;
  const Tensor embeddings, positions;
  const NormedLinear toScores;
  // By layer and head.
  const std::vector<std::pair<int, int>> followingHeads;
  std::vector<Layer> layers;
  const Encoding* encoding = nullptr;
  std::deque<Node> nodes;
  // Those of the pass at hand.
  std::vector<std::pair<Token, Node*>> fresh;
  Frames stream, hidden, allScores;
};

}  // namespace whisper
