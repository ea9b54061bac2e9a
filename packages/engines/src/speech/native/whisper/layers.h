// What Whisper's encoder and decoder are both built from. Every thread of an OpenMP team calls each `apply`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "../../../native/kernels/frames.h"
#include "../../../native/kernels/product16.h"
#include "model-file.h"

namespace whisper {

using kernels::Frames;

constexpr int headSize = 64;

enum class Bits { eight, sixteen };

// Writes one row of a layer's input.
using Fill = std::function<void(int row, float* to)>;

Fill rowsOf(const Frames& frames, int length);
// With GELU, in its tanh form.
void activate(const float* from, int length, float* to);

// A linear layer, or several that take the same input. Its weights are packed for the products as it is loaded.
class Linear {
 public:
  struct Part {
    Tensor weights;
    // Empty for none.
    std::vector<float> biases;
  };

  // `shifts`, if given, are taken to be added to every input.
  Linear(const std::vector<Part>& parts, Bits bits, const std::vector<float>& shifts = {});

  void apply(int count, const Fill& fill, const kernels::Result& result) const;

 private:
  kernels::Right packed() const;

  Bits bits;
  int length, columns;
  std::unique_ptr<kernels::Line[]> lines;
  kernels::Columns16 wide;
  std::vector<float> scales, biases;
};

// A layer's `weight` and `bias`. Keys have no bias.
Linear::Part partOf(const ModelFile& file, const std::string& name, int outputs, int inputs);

// A layer norm and the linear layers after it. The norm's shift would use up much of 8 bits, so it joins their biases.
class NormedLinear {
 public:
  NormedLinear(const ModelFile& file, const std::string& norm, const std::vector<Linear::Part>& parts, Bits bits);

  void apply(const Frames& input, Frames& output) const;

 private:
  std::vector<float> gains;
  Linear linear;
};

class FeedForward {
 public:
  FeedForward(const ModelFile& file, const std::string& block, Bits bits);

  // `hidden` has room for four times the stream's width.
  void apply(Frames& stream, Frames& hidden) const;

 private:
  int hiddenSize;
  NormedLinear up;
  Linear down;
};

// A block's `attn`, but for the attention itself.
struct SelfAttention {
  SelfAttention(const ModelFile& file, const std::string& block, Bits bits);

  // To queries, keys and values, side by side.
  NormedLinear in;
  Linear out;
};

// One head's keys and values for a window of sound.
class Memory {
 public:
  void set(const Frames& rows, int keyColumn, int valueColumn);

  // Replaces the queries at `column` by what they find. A key counts as often as the frames that it stands for, and
  // `logCounts` says how many. If `shares` is given, it gets each query's attention to each key.
  void attend(Frames& queries, int column, const std::vector<float>& logCounts, float* const* shares = nullptr) const;

 private:
  int count = 0;
  kernels::Columns16 keys, values;
};

}  // namespace whisper
