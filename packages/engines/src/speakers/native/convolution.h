// A convolution over time, as one product for each tap. A row is narrowed once, and no copy is made for each tap.
#pragma once

#include "../../native/kernels/frames.h"
#include "../../native/kernels/product8.h"
#include "../../native/weights.h"

namespace campplus {

using namespace kernels;

class Convolution {
 public:
  // The matrix has the outputs of one tap after those of another. Only the middle tap has biases.
  Convolution(const Weights& weights, const std::string& name, int taps, int outputs, int inputs)
      : matrix(weights.biasedMatrix(name, taps * outputs, inputs)), taps(taps), panels(outputs / panelWidth) {}

  // Neighbouring taps read rows that lie `gap` apart.
  void apply(const Left& rows, int gap, const Result& result) const {
    multiply8(rows, matrix.part(taps / 2 * panels, panels), result);
    const Result added{result.values, result.stride, true};
    for (int tap = 0; tap < taps; tap++) {
      const int shift = (tap - taps / 2) * gap, count = rows.rows - std::abs(shift);
      if (shift == 0 || count <= 0) continue;
      multiply8(rows.part(std::max(shift, 0), count), matrix.part(tap * panels, panels),
                added.from(std::max(-shift, 0), 0));
    }
  }

 private:
  Right matrix;
  int taps, panels;
};

inline Floats rectified(const float* from) { return max(load(from), Floats{}); }

inline void copyRectified(const float* from, int count, float* to) {
  for (int i = 0; i < count; i += lanes) store(to + i, rectified(from + i));
}

}  // namespace campplus
