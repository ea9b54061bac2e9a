#include "decoder.h"

#include <cmath>

#include "../progress.h"

namespace whisper {
namespace {

using namespace kernels;

// Its time goes on reading the weights from memory.
constexpr Bits bits = Bits::eight;

// The heads whose attention follows the sound, as OpenAI lists them in each model's generation_config.json.
std::vector<std::pair<int, int>> followingHeadsOf(const Sizes& sizes) {
  const auto is = [&](int heads, int layers) { return sizes.heads == heads && sizes.decoderLayers == layers; };
  if (is(6, 4)) return {{2, 2}, {3, 0}, {3, 2}, {3, 3}, {3, 4}, {3, 5}};
  if (is(8, 6)) return {{3, 1}, {4, 2}, {4, 3}, {4, 7}, {5, 1}, {5, 2}, {5, 4}, {5, 6}};
  if (is(12, 12)) return {{5, 3}, {5, 9}, {8, 0}, {8, 4}, {8, 7}, {8, 8}, {9, 0}, {9, 7}, {9, 9}, {10, 5}};
  if (is(20, 4)) return {{2, 4}, {2, 11}, {3, 3}, {3, 6}, {3, 11}, {3, 14}};
  throw std::runtime_error("the Whisper model could not be loaded: it is not tiny, base, small or turbo");
}

}  // namespace

Decoder::Decoder(const ModelFile& file)
    : width(file.sizes.width),
      tokenCount(file.sizes.tokens),
      embeddings(file.tensor("decoder.token_embedding.weight", tokenCount, width)),
      positions(file.tensor("decoder.positional_embedding", textPositions, width)),
      toScores(file, "decoder.ln", {{embeddings, {}}}, bits),
      followingHeads(followingHeadsOf(file.sizes)) {
  for (int i = 0; i < file.sizes.decoderLayers; i++) {
    const std::string block = "decoder.blocks." + std::to_string(i) + ".";
    const auto cross = [&](const char* name) { return partOf(file, block + "cross_attn." + name, width, width); };
    layers.push_back({{file, block, bits},
                      {file, "encoder.ln_post", {cross("key"), cross("value")}, bits},
                      {file, block + "cross_attn_ln", {cross("query")}, bits},
                      {{cross("out")}, bits},
                      {file, block, bits},
                      std::vector<Memory>(file.sizes.heads)});
  }
}

void Decoder::listenTo(const Encoding& heard) {
  encoding = &heard;
  hidden.resize(heard.values.count, 2 * width);
#pragma omp parallel
  for (Layer& layer : layers) {
    layer.toKeysAndValues.apply(heard.values, hidden);
#pragma omp for
    for (int column = 0; column < width; column += headSize) {
      layer.memories[column / headSize].set(hidden, column, width + column);
    }
  }
}

const Decoder::Node* Decoder::begin(const Tokens& tokens) {
  nodes.clear();
  const Node* last = nullptr;
  for (Token token : tokens) last = add({token, last});
  run(int(tokens.size()) - 1);
  return last;
}

std::vector<const Decoder::Node*> Decoder::advance(const std::vector<Step>& steps) {
  std::vector<const Node*> added;
  for (Step step : steps) added.push_back(add(step));
  run(0);
  return added;
}

const Decoder::Node* Decoder::add(Step step) {
  nodes.push_back({step.parent, step.parent ? step.parent->position + 1 : 0,
                   std::vector<float>(layers.size() * 2 * width),
                   std::vector<float>(followingHeads.size() * encoding->rows.size())});
  fresh.push_back({step.token, &nodes.back()});
  return &nodes.back();
}

void Decoder::run(int firstScored) {
  const int count = int(fresh.size());
  stream.resize(count, width);
  hidden.resize(count, 4 * width);
  allScores.resize(count - firstScored, tokenCount);
  for (int row = 0; row < count; row++) {
    embeddings.read(fresh[row].first, stream[row]);
    positions.read(fresh[row].second->position, hidden[row]);
    for (int i = 0; i < width; i++) stream[row][i] += hidden[row][i];
  }
#pragma omp parallel
  {
    for (size_t index = 0; index < layers.size(); index++) run(int(index), layers[index]);
    if (firstScored > 0) {
#pragma omp single
      {
        std::copy_n(stream[firstScored], width, stream[0]);
        stream.count = 1;
      }
    }
    toScores.apply(stream, allScores);
  }
  fresh.clear();
  reportProgress();
}

void Decoder::run(int index, const Layer& layer) {
  const int count = stream.count;
  layer.attention.in.apply(stream, hidden);
#pragma omp for
  for (int column = 0; column < width; column += headSize) attendToText(index, column);
  layer.attention.out.apply(count, rowsOf(hidden, width), stream.added());

  layer.toQueries.apply(stream, hidden);
#pragma omp for
  for (int head = 0; head < width / headSize; head++) {
    const auto following = std::find(followingHeads.begin(), followingHeads.end(), std::pair(index, head));
    std::vector<float*> shares;
    for (int row = 0; following != followingHeads.end() && row < count; row++) {
      shares.push_back(&fresh[row].second->shares[(following - followingHeads.begin()) * encoding->rows.size()]);
    }
    layer.memories[head].attend(hidden, head * headSize, encoding->logCounts, shares.empty() ? nullptr : shares.data());
  }
  layer.fromSound.apply(count, rowsOf(hidden, width), stream.added());
  layer.feedForward.apply(stream, hidden);
}

// Each fresh token attends to itself and its ancestors, which come before it. The result replaces its query.
void Decoder::attendToText(int layer, int column) {
  const int keyAt = 2 * layer * width + column, valueAt = keyAt + width;
  for (int row = 0; row < stream.count; row++) {
    Node& own = *fresh[row].second;
    float* query = hidden[row] + column;
    std::copy_n(query + width, headSize, &own.keysAndValues[keyAt]);
    std::copy_n(query + 2 * width, headSize, &own.keysAndValues[valueAt]);

    float scores[textPositions];
    for (const Node* node = &own; node; node = node->parent) {
      Floats products = {};
      for (int i = 0; i < headSize; i += lanes) products += load(query + i) * load(&node->keysAndValues[keyAt + i]);
      scores[node->position] = sum(products);
    }
    const float total = weigh(scores, own.position + 1, 1 / std::sqrt(float(headSize)));
    Floats sums[headSize / lanes] = {};
    for (const Node* node = &own; node; node = node->parent) {
      for (int i = 0; i < headSize; i += lanes) {
        sums[i / lanes] += load(&node->keysAndValues[valueAt + i]) * scores[node->position];
      }
    }
    for (int i = 0; i < headSize; i += lanes) store(query + i, sums[i / lanes] / total);
  }
}

}  // namespace whisper
