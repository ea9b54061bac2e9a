// Usage: products paths | products check | products pack OUTPUTS LENGTH
//
// `check` prints how far the chosen path is from plain sums in double precision, for each case. `pack` turns the
// floats on standard input into a packed matrix on standard output.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <string>

#include "../../packages/engines/src/native/kernels/product16.h"
#include "../../packages/engines/src/native/kernels/product8.h"
#include "../../packages/engines/src/native/kernels/vectors.h"

namespace {

using namespace kernels;
using Matrix = std::vector<std::vector<float>>;
using Fill = std::function<float(int row, int index)>;

Matrix matrixOf(int rows, int length, const Fill& fill) {
  Matrix matrix(rows, std::vector<float>(length));
  for (int row = 0; row < rows; row++) {
    for (int i = 0; i < length; i++) matrix[row][i] = fill(row, i);
  }
  return matrix;
}

double dot(const std::vector<float>& a, const std::vector<float>& b) {
  double total = 0;
  for (size_t i = 0; i < a.size(); i++) total += double(a[i]) * b[i];
  return total;
}

struct Packed {
  explicit Packed(Matrix weights)
      : depth(int(weights[0].size()) / 4),
        scales(roundUp(int(weights.size()), panelWidth)),
        lines(scales.size() / panelWidth * depth) {
    for (size_t i = 0; i < weights.size(); i++) {
      scales[i] = packColumn8(weights[i].data(), 4 * depth, &lines[i / panelWidth * depth], i % panelWidth);
    }
  }

  const int depth;
  std::vector<float> scales;
  std::vector<Line> lines;
};

void in8Bits(Matrix inputs, const Matrix& weights, const float* biases, const Result& result) {
  const Packed packed(weights);
  Rows8 rows;
  rows.resize(int(inputs.size()), 4 * packed.depth);
  for (size_t i = 0; i < inputs.size(); i++) rows.set(int(i), inputs[i].data());
  const Right right{packed.lines.data(), packed.depth, int(packed.scales.size()) / panelWidth, packed.scales.data(),
                    biases};
#pragma omp parallel num_threads(2)
  multiply8Together(rows, right, result);
}

void in16Bits(Matrix inputs, const Matrix& weights, const float* biases, const Result& result) {
  Rows16 rows;
  Columns16 columns;
  rows.resize(int(inputs.size()), int(inputs[0].size()));
  columns.resize(int(weights.size()), int(weights[0].size()));
  for (size_t i = 0; i < inputs.size(); i++) rows.set(int(i), inputs[i].data());
  for (size_t i = 0; i < weights.size(); i++) columns.set(int(i), weights[i].data());
  Right right = columns.all();
  right.biases = biases;
  multiply16(rows, right, result);
}

// The worst error, as a share of the largest that the dot product could be.
double worstError(decltype(in8Bits) multiply, const Matrix& inputs, const Matrix& weights, bool addsMore) {
  const int stride = roundUp(int(weights.size()), panelWidth);
  const std::vector<float> biases = matrixOf(1, stride, [](int, int i) { return 10 * i; })[0];
  std::vector<float> results(inputs.size() * stride, 500);
  multiply(inputs, weights, addsMore ? biases.data() : nullptr, {results.data(), stride, addsMore});
  std::vector<double> weightNorms;
  for (const auto& b : weights) weightNorms.push_back(std::sqrt(dot(b, b)));
  double worst = 0;
  for (size_t row = 0; row < inputs.size(); row++) {
    const double norm = std::sqrt(dot(inputs[row], inputs[row]));
    for (size_t column = 0; column < weights.size(); column++) {
      const auto &a = inputs[row], &b = weights[column];
      const double expected = dot(a, b) + (addsMore ? 500 + biases[column] : 0);
      const double error = std::abs(results[row * stride + column] - expected) / (norm * weightNorms[column] + 1);
      worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
  }
  return worst;
}

void check() {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  const auto noise = [&](int, int) { return normal(random); };
  std::vector<float> wave(1009);
  for (size_t i = 0; i < wave.size(); i++) wave[i] = std::sin(float(i));
  const std::pair<const char*, Fill> cases[] = {
      {"noise", noise},
      {"outliers", [&](int row, int i) { return noise(row, i) * (i % 61 == 7 ? 100 : 1); }},
      // Rows that are all alike, or opposite, bring every sum as near to overflow as it can come.
      {"parallel", [&](int row, int i) { return wave[i * i % 1009] * (row % 2 ? 1 : -1); }},
      {"pairs", [](int row, int i) { return i < 2 ? (row % 2 ? 5 : -5) : 0; }},
      {"constant", [](int, int) { return 3; }},
      {"zeros", [](int, int) { return 0; }},
  };
  for (const auto& [name, fill] : cases) {
    double errors[2] = {};
    int shape = 0;
    for (const int length : {64, 256, 384, 640, 1024, 4096, 5120}) {
      for (const int rows : {1, 2, 3, 4, 5, 6, 13}) {
        const Matrix inputs = matrixOf(rows, length, fill), weights = matrixOf(shape++ % 3 ? 86 : 64, length, fill);
        errors[0] = std::max(errors[0], worstError(in8Bits, inputs, weights, shape % 2));
        errors[1] = std::max(errors[1], worstError(in16Bits, inputs, weights, shape % 2));
      }
    }
    // So many rows are taken in several blocks.
    if (&fill == &cases[0].second) {
      const Matrix inputs = matrixOf(59, maxLength, fill), weights = matrixOf(20, maxLength, fill);
      errors[0] = std::max(errors[0], worstError(in8Bits, inputs, weights, true));
      errors[1] = std::max(errors[1], worstError(in16Bits, inputs, weights, true));
    }
    std::printf("%s %s %g %g\n", chosenPath().name, name, errors[0], errors[1]);
  }
}

void pack(int outputs, int length) {
  Matrix weights(outputs, std::vector<float>(length));
  for (auto& row : weights) {
    if (std::fread(row.data(), sizeof(float), length, stdin) != size_t(length)) std::exit(1);
  }
  const Packed packed(weights);
  std::fwrite(packed.scales.data(), sizeof(float), packed.scales.size(), stdout);
  std::fwrite(packed.lines.data(), sizeof(Line), packed.lines.size(), stdout);
}

}  // namespace

int main(int, char** arguments) try {
  chosenPath();
  const std::string command = arguments[1];
  if (command == "check") check();
  if (command == "pack") pack(std::atoi(arguments[2]), std::atoi(arguments[3]));
  if (command == "paths") {
    for (const Path& path : allPaths()) {
      if (path.isSupported) std::puts(path.name);
    }
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
