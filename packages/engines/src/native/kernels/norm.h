#pragma once

#include <cmath>

#include "vectors.h"

namespace kernels {

// Layer normalisation of a row whose length is a multiple of 32. `to` may be `from`.
inline void normalise(const float* from, float* to, int length, const float* gains, const float* shifts) {
  constexpr int chains = 4;
  Floats totals[chains] = {}, squares[chains] = {};
  for (int i = 0; i < length; i += chains * lanes) {
    for (int j = 0; j < chains; j++) totals[j] += load(from + i + j * lanes);
  }
  const float mean = sum(totals[0] + totals[1] + totals[2] + totals[3]) / length;
  for (int i = 0; i < length; i += chains * lanes) {
    for (int j = 0; j < chains; j++)
      squares[j] += (load(from + i + j * lanes) - mean) * (load(from + i + j * lanes) - mean);
  }
  const float inverse = 1 / std::sqrt(sum(squares[0] + squares[1] + squares[2] + squares[3]) / length + 1e-5f);
  for (int i = 0; i < length; i += lanes)
    store(to + i, (load(from + i) - mean) * inverse * load(gains + i) + load(shifts + i));
}

}  // namespace kernels
