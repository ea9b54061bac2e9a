#include "layers.h"

#include <cmath>

#include "../../../native/kernels/product8.h"

namespace whisper {
namespace {

using namespace kernels;

// For so few rows, every thread prepares its own copy sooner than they could wait for one another.
constexpr int fewRows = 8;
constexpr int panelsAtOnce = 4;

template <typename Rows>
const Rows& filled(int count, int length, const Fill& fill) {
  static Rows shared;
  thread_local Rows own;
  const auto set = [&](Rows& rows, int row) {
    alignas(64) float values[maxLength];
    fill(row, values);
    rows.set(row, values);
  };
  if (count <= fewRows) {
    own.resize(count, length);
    for (int row = 0; row < count; row++) set(own, row);
    return own;
  }
#pragma omp single
  shared.resize(count, length);
#pragma omp for
  for (int row = 0; row < count; row++) set(shared, row);
  return shared;
}

}  // namespace

Fill rowsOf(const Frames& frames, int length) {
  return [&frames, length](int row, float* to) { std::copy_n(frames[row], length, to); };
}

void activate(const float* from, int length, float* to) {
  for (int i = 0; i < length; i += lanes) {
    const Floats x = load(from + i);
    store(to + i, gated(x, x * (1.5957691f + 0.0713548f * x * x)));
  }
}

Linear::Linear(const std::vector<Part>& parts, Bits bits, const std::vector<float>& shifts)
    : bits(bits), length(parts[0].weights.length) {
  const int outputs = parts[0].weights.rows;
  columns = roundUp(int(parts.size()) * outputs, panelWidth);
  biases.resize(columns);
  scales.resize(columns);
  if (bits == Bits::eight) {
    lines.reset(new Line[size_t(columns / panelWidth) * length / 4]);
  } else {
    wide.resize(columns, length);
  }
#pragma omp parallel for schedule(static, panelsAtOnce* panelWidth)
  for (int column = 0; column < columns; column++) {
    alignas(64) float values[maxLength];
    if (column < int(parts.size()) * outputs) {
      const Part& part = parts[column / outputs];
      part.weights.read(column % outputs, values);
      Floats shifted = {};
      for (size_t i = 0; i < shifts.size(); i += lanes) shifted += load(values + i) * load(&shifts[i]);
      biases[column] = sum(shifted) + (part.biases.empty() ? 0 : part.biases[column % outputs]);
    } else {
      std::fill_n(values, length, 0.0f);
    }
    if (bits == Bits::sixteen) {
      wide.set(column, values);
    } else {
      scales[column] =
          packColumn8(values, length, &lines[size_t(column / panelWidth) * length / 4], column % panelWidth);
    }
  }
  for (const Part& part : parts) part.weights.release();
}

Right Linear::packed() const {
  Right right =
      bits == Bits::sixteen ? wide.all() : Right{lines.get(), length / 4, columns / panelWidth, scales.data()};
  right.biases = biases.data();
  return right;
}

void Linear::apply(int count, const Fill& fill, const Result& result) const {
  const Right weights = packed();
  if (bits == Bits::eight) return multiply8Together(filled<Rows8>(count, length, fill), weights, result);
  const Left rows = filled<Rows16>(count, length, fill);
#pragma omp for schedule(static)
  for (int panel = 0; panel < weights.panels; panel += panelsAtOnce) {
    multiply16(rows, weights.part(panel, std::min(panelsAtOnce, weights.panels - panel)),
               {result.values + panel * panelWidth, result.stride, result.accumulates});
  }
}

Linear::Part partOf(const ModelFile& file, const std::string& name, int outputs, int inputs) {
  const bool isKey = name.compare(name.size() - 4, 4, ".key") == 0;
  return {file.tensor(name + ".weight", outputs, inputs),
          isKey ? std::vector<float>() : file.floats(name + ".bias", outputs)};
}

NormedLinear::NormedLinear(const ModelFile& file, const std::string& norm, const std::vector<Linear::Part>& parts,
                           Bits bits)
    : gains(file.floats(norm + ".weight", file.sizes.width)),
      linear(parts, bits, file.floats(norm + ".bias", file.sizes.width)) {}

void NormedLinear::apply(const Frames& input, Frames& output) const {
  const auto normalise = [&](int row, float* to) {
    const int width = int(gains.size());
    const float* from = input[row];
    Floats total = {}, squares = {};
    for (int i = 0; i < width; i += lanes) total += load(from + i);
    const float mean = sum(total) / width;
    for (int i = 0; i < width; i += lanes) squares += (load(from + i) - mean) * (load(from + i) - mean);
    const float inverse = 1 / std::sqrt(sum(squares) / width + 1e-5f);
    for (int i = 0; i < width; i += lanes) store(to + i, (load(from + i) - mean) * inverse * load(&gains[i]));
  };
  linear.apply(input.count, normalise, output.from(0));
}

FeedForward::FeedForward(const ModelFile& file, const std::string& block, Bits bits)
    : hiddenSize(4 * file.sizes.width),
      up(file, block + "mlp_ln", {partOf(file, block + "mlp.0", hiddenSize, file.sizes.width)}, bits),
      down({partOf(file, block + "mlp.2", file.sizes.width, hiddenSize)}, bits) {}

void FeedForward::apply(Frames& stream, Frames& hidden) const {
  up.apply(stream, hidden);
  down.apply(stream.count, [&](int row, float* to) { activate(hidden[row], hiddenSize, to); }, stream.added());
}

SelfAttention::SelfAttention(const ModelFile& file, const std::string& block, Bits bits)
    : in(file, block + "attn_ln",
         {partOf(file, block + "attn.query", file.sizes.width, file.sizes.width),
          partOf(file, block + "attn.key", file.sizes.width, file.sizes.width),
          partOf(file, block + "attn.value", file.sizes.width, file.sizes.width)},
         bits),
      out({partOf(file, block + "attn.out", file.sizes.width, file.sizes.width)}, bits) {}

void Memory::set(const Frames& rows, int keyColumn, int valueColumn) {
  count = rows.count;
  keys.resize(count, headSize);
  for (int row = 0; row < count; row++) keys.set(row, rows[row] + keyColumn);
  values.resize(headSize, roundUp(count, panelWidth));
  values.setAll(rows[0] + valueColumn, rows.stride, count);
}

void Memory::attend(Frames& queries, int column, const std::vector<float>& logCounts, float* const* shares) const {
  constexpr int queriesAtOnce = 24;
  thread_local Rows16 rows;
  thread_local Frames scores;
  const int padded = roundUp(count, panelWidth);
  Right biasedKeys = keys.all();
  biasedKeys.biases = logCounts.data();
  scores.resize(queriesAtOnce, padded);
  for (int first = 0; first < queries.count; first += queriesAtOnce) {
    const int height = std::min(queriesAtOnce, queries.count - first);
    rows.resize(height, headSize);
    for (int row = 0; row < height; row++) rows.set(row, queries[first + row] + column, 1 / std::sqrt(float(headSize)));
    multiply16(rows, biasedKeys, scores.from(0));
    rows.resize(height, padded);
    for (int row = 0; row < height; row++) {
      const float inverse = 1 / weigh(scores[row], count, 1);
      rows.set(row, scores[row], inverse);
      for (int key = 0; shares && key < count; key++) shares[first + row][key] = scores[row][key] * inverse;
    }
    multiply16(rows, values.all(), queries.from(first, column));
  }
}

}  // namespace whisper
