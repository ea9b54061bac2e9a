#include "writer.h"

#include <stdexcept>

#include "../../native/kernels/product16.h"

namespace smolvlm {
namespace {

constexpr int layerCount = 32, hiddenSize = 2560, headCount = tokenSize / headSize;
constexpr int headsPerKey = 3, keySize = tokenSize / headsPerKey;
// Zeros bring a token to a power of two, over all of which the products can spread its few huge values.
constexpr int paddedSize = 1024;

void setNormalised(Rows8& rows, int row, const float* token, const float* scales) {
  float values[paddedSize] = {};
  for (int i = 0; i < tokenSize; i++) values[i] = token[i] * scales[i];
  rows.set(row, values, 1 / std::sqrt(dot(token, token, tokenSize) / tokenSize + 1e-5f));
}

}  // namespace

Writer::Writer(const Weights& weights) {
  const std::string root = "model.text_model.";
  // Two 16-bit values take the room of a float.
  embeddings = reinterpret_cast<const uint16_t*>(weights.floats(root + "embed_tokens.weight", vocabularySize * tokenSize / 2));
  for (int index = 0; index < layerCount; index++) {
    const std::string layer = root + "layers." + std::to_string(index) + ".";
    const auto norm = [&](const char* name) { return weights.floats(layer + name + ".weight", tokenSize); };
    const auto matrix = [&](const char* name, int outputs, int inputs = paddedSize) {
      return weights.matrix(layer + name + "_proj.weight", outputs, inputs);
    };
    layers.push_back({norm("input_layernorm"), norm("post_attention_layernorm"), matrix("self_attn.q", tokenSize),
                      matrix("self_attn.k", keySize), matrix("self_attn.v", keySize), matrix("self_attn.o", tokenSize),
                      matrix("mlp.gate", hiddenSize), matrix("mlp.up", hiddenSize),
                      matrix("mlp.down", tokenSize, hiddenSize)});
    layers.back().keys.resize(maxTokens, keySize);
    layers.back().values.resize(maxTokens, keySize);
  }
  last = weights.floats(root + "norm.weight", tokenSize);
  toScores = weights.matrix("lm_head.weight", vocabularySize, paddedSize);
  scores.resize(1, vocabularySize);

  turns.resize(maxTokens, headSize);
  for (int position = 0; position < maxTokens; position++) {
    for (int i = 0; i < headSize / 2; i++) {
      const double angle = position * std::pow(100000.0, -2.0 * i / headSize);
      turns[position][i] = std::cos(angle);
      turns[position][headSize / 2 + i] = std::sin(angle);
    }
  }
}

void Writer::embed(int token, float* to) const {
  for (int i = 0; i < tokenSize; i++) {
    const uint32_t bits = uint32_t(embeddings[token * tokenSize + i]) << 16;
    std::memcpy(to + i, &bits, sizeof bits);
  }
}

int Writer::next(Matrix& tokens, int position) {
  if (position + tokens.count > maxTokens) throw std::runtime_error("the prompt is too long");
  narrow.resize(tokens.count, paddedSize);
  wide.resize(tokens.count, hiddenSize);
  queries.resize(tokens.count, paddedSize);
  gates.resize(tokens.count, hiddenSize);
  hidden.resize(tokens.count, hiddenSize);
#pragma omp parallel
  {
    for (Layer& layer : layers) run(layer, tokens, position);
#pragma omp single
    {
      narrow.resize(1, paddedSize);
      setNormalised(narrow, 0, tokens[tokens.count - 1], last);
    }
    multiply8Together(narrow, toScores, scores.from(0));
  }
  return std::max_element(scores[0], scores[0] + vocabularySize) - scores[0];
}

void Writer::run(Layer& layer, Matrix& tokens, int position) {
  const int count = tokens.count;
#pragma omp for
  for (int row = 0; row < count; row++) setNormalised(narrow, row, tokens[row], layer.beforeAttention);
  multiply8Together(narrow, layer.toQueries, queries.from(0));
  multiply8Together(narrow, layer.toKeys, layer.keys.from(position));
  multiply8Together(narrow, layer.toValues, layer.values.from(position));
#pragma omp for
  for (int row = 0; row < count; row++) {
    turn(queries[row], tokenSize, position + row);
    turn(layer.keys[position + row], keySize, position + row);
  }
#pragma omp for
  for (int head = 0; head < headCount; head++) {
    for (int row = 0; row < count; row++) attend(layer, row, head, position + row + 1);
  }
#pragma omp for
  for (int row = 0; row < count; row++) {
    std::fill(queries[row] + tokenSize, queries[row] + paddedSize, 0);
    narrow.set(row, queries[row]);
  }
  multiply8Together(narrow, layer.fromAttention, tokens.added());

#pragma omp for
  for (int row = 0; row < count; row++) setNormalised(narrow, row, tokens[row], layer.beforeHidden);
  multiply8Together(narrow, layer.toGates, gates.from(0));
  multiply8Together(narrow, layer.toHidden, hidden.from(0));
#pragma omp for
  for (int row = 0; row < count; row++) {
    for (int i = 0; i < hiddenSize; i += lanes) {
      const Floats gate = load(gates[row] + i);
      store(hidden[row] + i, gated(gate * load(hidden[row] + i), gate));
    }
    wide.set(row, hidden[row]);
  }
  multiply8Together(wide, layer.fromHidden, tokens.added());
}

// Replaces one query by what it draws from the first `count` tokens. They are so few that floats will do.
void Writer::attend(const Layer& layer, int row, int head, int count) {
  float* query = queries[row] + head * headSize;
  const int column = head / headsPerKey * headSize;
  float weights[maxTokens];
  for (int token = 0; token < count; token++) weights[token] = dot(query, layer.keys[token] + column, headSize);
  const float total = weigh(weights, count, 1 / std::sqrt(float(headSize)));
  Floats sums[headSize / lanes] = {};
  for (int token = 0; token < count; token++) {
    for (int i = 0; i < headSize / lanes; i++) sums[i] += weights[token] * load(layer.values[token] + column + i * lanes);
  }
  for (int i = 0; i < headSize / lanes; i++) store(query + i * lanes, sums[i] / total);
}

void Writer::turn(float* heads, int length, int position) const {
  constexpr int half = headSize / 2;
  for (float* head = heads; head < heads + length; head += headSize) {
    for (int i = 0; i < half; i += lanes) {
      const Floats cosines = load(turns[position] + i), sines = load(turns[position] + half + i);
      const Floats first = load(head + i), second = load(head + half + i);
      store(head + i, first * cosines - second * sines);
      store(head + half + i, second * cosines + first * sines);
    }
  }
}

}  // namespace smolvlm
