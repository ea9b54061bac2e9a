#include "vision.h"

#include "../../native/kernels/product16.h"

namespace smolvlm {
namespace {

constexpr int patchEdge = 16, patchesAcross = Vision::edge / patchEdge, patchCount = patchesAcross * patchesAcross;
constexpr int patchSize = 768, hiddenSize = 3072, layerCount = 12;
// A token is made of a square of patches, this many a side.
constexpr int tokenEdge = 4;
// A thread takes this many patches through several products, while they stay in its cache.
constexpr int block = 64;

// Sets `block` rows, each from what `fill` writes for it.
template <typename Fill>
const Rows8& rowsOf(int length, Fill fill) {
  thread_local Rows8 rows;
  rows.resize(block, length);
  for (int row = 0; row < block; row++) {
    float values[hiddenSize];
    fill(row, values);
    rows.set(row, values);
  }
  return rows;
}

Result addedTo(Matrix& matrix, int row) { return {matrix[row], matrix.stride, true}; }

Floats gelu(Floats x) { return gated(x, 1.5957691f * (x + 0.044715f * x * x * x)); }

// A row of `heads` is the queries, keys and values. The queries of the head at `column` are replaced by its result.
void attend(Matrix& heads, int column) {
  constexpr int queriesAtOnce = 12;
  Columns16 keys, values;
  keys.resize(patchCount, headSize);
  for (int patch = 0; patch < patchCount; patch++) keys.set(patch, heads[patch] + patchSize + column);
  values.resize(headSize, patchCount);
  values.setAll(heads[0] + 2 * patchSize + column, heads.stride, patchCount);

  Rows16 rows;
  Matrix scores;
  scores.resize(queriesAtOnce, patchCount);
  for (int first = 0; first < patchCount; first += queriesAtOnce) {
    const int count = std::min(queriesAtOnce, patchCount - first);
    rows.resize(count, headSize);
    for (int row = 0; row < count; row++) rows.set(row, heads[first + row] + column);
    multiply16(rows, keys.all(), scores.from(0));
    rows.resize(count, patchCount);
    for (int row = 0; row < count; row++) {
      const float total = weigh(scores[row], patchCount, 1 / std::sqrt(float(headSize)));
      rows.set(row, scores[row], 1 / total);
    }
    multiply16(rows, values.all(), heads.from(first, column));
  }
}

}  // namespace

Vision::Vision(const Weights& weights) {
  const std::string root = "model.vision_model.";
  const auto norm = [&](const std::string& name) {
    return Norm{weights.floats(name + ".weight", patchSize), weights.floats(name + ".bias", patchSize)};
  };
  const auto square = [&](const std::string& name) { return weights.biasedMatrix(name, patchSize, patchSize); };
  fromPixels = square(root + "embeddings.patch_embedding");
  positions = weights.floats(root + "embeddings.position_embedding.weight", patchCount * patchSize);
  for (int index = 0; index < layerCount; index++) {
    const std::string layer = root + "encoder.layers." + std::to_string(index), attention = layer + ".self_attn.";
    layers.push_back({norm(layer + ".layer_norm1"), norm(layer + ".layer_norm2"), square(attention + "q_proj"),
                      square(attention + "k_proj"), square(attention + "v_proj"), square(attention + "out_proj"),
                      weights.biasedMatrix(layer + ".mlp.fc1", hiddenSize, patchSize),
                      weights.biasedMatrix(layer + ".mlp.fc2", patchSize, hiddenSize)});
  }
  last = norm(root + "post_layernorm");
  for (int row = 0; row < tokenEdge; row++) {
    projections.push_back(weights.matrix("projection." + std::to_string(row), tokenSize, tokenEdge * patchSize));
  }
}

Matrix Vision::see(const uint8_t* pixels) const {
  Matrix patches = embed(pixels), heads;
  heads.resize(patchCount, 3 * patchSize);
#pragma omp parallel
  for (const Layer& layer : layers) run(layer, patches, heads);
  return toTokens(patches);
}

void Vision::Norm::apply(const float* from, float* to) const {
  Floats total = {};
  for (int i = 0; i < patchSize; i += lanes) total += load(from + i);
  const float mean = sum(total) / patchSize;
  for (int i = 0; i < patchSize; i++) to[i] = from[i] - mean;
  const float factor = 1 / std::sqrt(dot(to, to, patchSize) / patchSize + 1e-6f);
  for (int i = 0; i < patchSize; i++) to[i] = to[i] * factor * scales[i] + biases[i];
}

Matrix Vision::embed(const uint8_t* pixels) const {
  Matrix patches;
  patches.resize(patchCount, patchSize);
  for (int patch = 0; patch < patchCount; patch++) std::copy_n(positions + patch * patchSize, patchSize, patches[patch]);
  for (int first = 0; first < patchCount; first += block) {
    const auto planesOfPatch = [&](int row, float* to) {
      const int top = (first + row) / patchesAcross * patchEdge, left = (first + row) % patchesAcross * patchEdge;
      for (int i = 0; i < patchSize; i++) {
        const int colour = i / (patchEdge * patchEdge), y = top + i / patchEdge % patchEdge, x = left + i % patchEdge;
        to[i] = pixels[3 * (y * edge + x) + colour] / 127.5f - 1;
      }
    };
    multiply8(rowsOf(patchSize, planesOfPatch), fromPixels, addedTo(patches, first));
  }
  return patches;
}

void Vision::run(const Layer& layer, Matrix& patches, Matrix& heads) {
  const auto normalised = [&](const Norm& norm, int first) -> Left {
    return rowsOf(patchSize, [&](int row, float* to) { norm.apply(patches[first + row], to); });
  };
#pragma omp for schedule(dynamic)
  for (int first = 0; first < patchCount; first += block) {
    const Left input = normalised(layer.beforeAttention, first);
    multiply8(input, layer.toQueries, heads.from(first));
    multiply8(input, layer.toKeys, heads.from(first, patchSize));
    multiply8(input, layer.toValues, heads.from(first, 2 * patchSize));
  }
#pragma omp for schedule(dynamic)
  for (int column = 0; column < patchSize; column += headSize) attend(heads, column);
#pragma omp for schedule(dynamic)
  for (int first = 0; first < patchCount; first += block) {
    thread_local Matrix hidden;
    hidden.resize(block, hiddenSize);
    const auto attended = [&](int row, float* to) { std::copy_n(heads[first + row], patchSize, to); };
    const auto activated = [&](int row, float* to) {
      for (int i = 0; i < hiddenSize; i += lanes) store(to + i, gelu(load(hidden[row] + i)));
    };
    multiply8(rowsOf(patchSize, attended), layer.fromAttention, addedTo(patches, first));
    multiply8(normalised(layer.beforeHidden, first), layer.toHidden, hidden.from(0));
    multiply8(rowsOf(hiddenSize, activated), layer.fromHidden, addedTo(patches, first));
  }
}

Matrix Vision::toTokens(const Matrix& patches) const {
  static_assert(tokenCount == block);
  constexpr int tokensAcross = patchesAcross / tokenEdge;
  Matrix tokens;
  tokens.resize(tokenCount, tokenSize);
  for (int down = 0; down < tokenEdge; down++) {
    const auto rowOfPatches = [&](int token, float* to) {
      const int first = (token / tokensAcross * tokenEdge + down) * patchesAcross + token % tokensAcross * tokenEdge;
      for (int i = 0; i < tokenEdge; i++) last.apply(patches[first + i], to + i * patchSize);
    };
    multiply8(rowsOf(tokenEdge * patchSize, rowOfPatches), projections[down], {tokens[0], tokens.stride, down > 0});
  }
  return tokens;
}

}  // namespace smolvlm
