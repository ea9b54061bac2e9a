// The Fourier transform of 512 samples, for eight frames at once, one in each lane.
#pragma once

#include <cmath>

#include "vectors.h"

namespace kernels {

class Fourier {
 public:
  static constexpr int length = 512, bins = length / 2 + 1;

  Fourier() {
    for (int i = 0; i < length; i++) {
      cosines[i] = std::cos(2 * M_PI * i / length);
      sines[i] = -std::sin(2 * M_PI * i / length);
      reversed[i] = i == 0 ? 0 : reversed[i / 2] / 2 + i % 2 * length / 2;
    }
  }

  // Where a frame's sample goes in the input.
  int placeOf(int sample) const { return reversed[sample]; }

  // Turns the input into the power of each bin.
  void toPowers(Floats* real) const {
    Floats imaginary[length] = {};
    for (int half = 1; half < length; half *= 2) {
      for (int i = 0; i < half; i++) {
        const float cosine = cosines[i * length / 2 / half], sine = sines[i * length / 2 / half];
        for (int a = i, b = i + half; a < length; a += 2 * half, b += 2 * half) {
          const Floats x = real[b] * cosine - imaginary[b] * sine, y = real[b] * sine + imaginary[b] * cosine;
          real[b] = real[a] - x;
          imaginary[b] = imaginary[a] - y;
          real[a] += x;
          imaginary[a] += y;
        }
      }
    }
    for (int bin = 0; bin < bins; bin++) real[bin] = real[bin] * real[bin] + imaginary[bin] * imaginary[bin];
  }

 private:
  float cosines[length], sines[length];
  int reversed[length];
};

}  // namespace kernels
