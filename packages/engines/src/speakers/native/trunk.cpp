#include "trunk.h"

#include <cmath>

#include "head.h"

namespace campplus {
namespace {

constexpr int growth = 32, hiddenSize = 128, squeezedSize = 64, maxWidth = 1024, lastWidth = 512;
// A layer's gates hold for this many steps.
constexpr int segmentLength = 100;

Floats meanOf(const Frames& frames, int column, int first, int end) {
  Floats total = {};
  for (int row = first; row < end; row++) total += rectified(frames[row] + column);
  return total / float(end - first);
}

}  // namespace

Trunk::Projection::Projection(const Weights& weights, const std::string& name, int outputs, int inputs)
    : inputs(inputs),
      paddedInputs(roundUp(inputs, groupLength)),
      scales(weights.floats(name + ".scales", inputs)),
      shifts(weights.floats(name + ".shifts", inputs)),
      matrix(weights.biasedMatrix(name, outputs, paddedInputs)) {}

Trunk::Trunk(const Weights& weights)
    : entry(weights, "entry", 5, hiddenSize, Head::outputs),
      exit(weights.biasedMatrix("exit", Print().size(), 2 * lastWidth)) {
  int width = hiddenSize;
  for (const int depth : {12, 24, 16}) {
    const std::string block = "block" + std::to_string(blocks.size() + 1);
    std::vector<Layer> layers;
    for (int index = 1; index <= depth; index++, width += growth) {
      const std::string name = block + "." + std::to_string(index);
      layers.push_back({{weights, name, hiddenSize, width},
                        {weights, name + ".local", 3, growth, hiddenSize},
                        weights.biasedMatrix(name + ".squeeze", squeezedSize, hiddenSize),
                        weights.biasedMatrix(name + ".excite", growth, squeezedSize)});
    }
    blocks.push_back({layers, blocks.empty() ? 1 : 2, {weights, block, width / 2, width}});
    width /= 2;
  }
}

void Trunk::project(const Projection& projection, const Result& result) {
  narrowed.resize(state.count, projection.paddedInputs);
  for (int row = 0; row < state.count; row++) {
    float values[maxWidth];
    for (int i = 0; i < projection.inputs; i += lanes) {
      store(values + i, max(load(state[row] + i) * load(projection.scales + i) + load(projection.shifts + i), Floats{}));
    }
    std::fill(values + projection.inputs, values + projection.paddedInputs, 0);
    narrowed.set(row, values);
  }
  multiply8(narrowed, projection.matrix, result);
}

void Trunk::computeGates(const Layer& layer) {
  gates.resize((hidden.count + segmentLength - 1) / segmentLength, hiddenSize);
  for (int i = 0; i < hiddenSize; i += lanes) {
    const Floats overall = meanOf(hidden, i, 0, hidden.count);
    for (int segment = 0; segment < gates.count; segment++) {
      const int first = segment * segmentLength;
      store(gates[segment] + i, overall + meanOf(hidden, i, first, std::min(first + segmentLength, hidden.count)));
    }
  }
  for (const Right& matrix : {layer.squeeze, layer.excite}) {
    const int inputs = 4 * matrix.depth;
    narrowed.resize(gates.count, inputs);
    for (int segment = 0; segment < gates.count; segment++) {
      copyRectified(gates[segment], inputs, gates[segment]);
      narrowed.set(segment, gates[segment]);
    }
    multiply8(narrowed, matrix, gates.from(0));
  }
}

void Trunk::grow(const Layer& layer, int dilation) {
  project(layer.bottleneck, hidden.from(0));
  computeGates(layer);
  narrowed.resize(hidden.count, hiddenSize);
  for (int row = 0; row < hidden.count; row++) {
    copyRectified(hidden[row], hiddenSize, hidden[row]);
    narrowed.set(row, hidden[row]);
  }
  const int width = layer.bottleneck.inputs;
  layer.local.apply(narrowed, dilation, state.from(0, width));
  for (int segment = 0; segment < gates.count; segment++) {
    for (int i = 0; i < growth; i += lanes) {
      const Floats gate = gated(splat(1), load(gates[segment] + i));
      for (int row = segment * segmentLength; row < std::min((segment + 1) * segmentLength, state.count); row++) {
        store(state[row] + width + i, load(state[row] + width + i) * gate);
      }
    }
  }
}

Print Trunk::pool() {
  float statistics[2 * lastWidth];
  for (int i = 0; i < lastWidth; i += lanes) {
    const Floats mean = meanOf(state, i, 0, state.count);
    Floats squares = {};
    for (int row = 0; row < state.count; row++) {
      squares += (rectified(state[row] + i) - mean) * (rectified(state[row] + i) - mean);
    }
    store(statistics + i, mean);
    for (int lane = 0; lane < lanes; lane++) statistics[lastWidth + i + lane] = std::sqrt(squares[lane] / (state.count - 1));
  }
  narrowed.resize(1, 2 * lastWidth);
  narrowed.set(0, statistics);
  Print print;
  multiply8(narrowed, exit, {print.data(), 0});
  return print;
}

Print Trunk::read(const Rows8& head) {
  hidden.resize(Left(head).rows, hiddenSize);
  entry.apply(head, 1, hidden.from(0));
  // The entry has a stride of two.
  state.resize((hidden.count + 1) / 2, maxWidth);
  for (int row = 0; row < state.count; row++) copyRectified(hidden[2 * row], hiddenSize, state[row]);
  hidden.resize(state.count, hiddenSize);
  for (const Block& block : blocks) {
    for (const Layer& layer : block.layers) grow(layer, block.dilation);
    project(block.transition, state.from(0));
  }
  return pool();
}

}  // namespace campplus
