// Usage: peak MODEL THREADS SAMPLES
//
// Prints the path's name, and two rates in billions of multiplications a second: of its 8-bit instructions on registers
// alone, and of the encoder's linear layers over the whole encoder's time. Each is the best of several runs.

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "../../../packages/engines/src/speech/native/parakeet/encoder.h"
#include "../../../packages/engines/src/speech/native/parakeet/spectrum.h"
#include "samples.h"

#define TWELVE_TIMES(instructions) asm volatile(".irp sum,0,1,2,3,4,5,6,7,8,9,10,11\n" instructions "\n.endr")

namespace {

// Two feed-forward blocks, four projections and the convolution's three in each layer, then what comes before and
// after.
constexpr double productsPerFrame = 24.0 * (16 + 4 + 3) * 1024 * 1024 + 80 * 256 * 256 + (4096 + 640) * 1024;

template <typename Work>
double leastSeconds(Work work) {
  std::chrono::duration<double> least{1e9};
  for (int run = 0; run < 6; run++) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

template <typename Step>
double rateOf(int threads, int bytes, Step step) {
  constexpr int steps = 20'000'000;
  return 12.0 * bytes * steps * threads / leastSeconds([&] {
#pragma omp parallel num_threads(threads)
           for (int i = 0; i < steps; i++) step();
         });
}

double peak(const std::string& path, int threads) {
#ifdef __x86_64__
  if (path == "avx512-vnni") return rateOf(threads, 64, [] { TWELVE_TIMES("vpdpbusd %zmm14, %zmm15, %zmm\\sum"); });
  if (path == "avx-vnni") return rateOf(threads, 32, [] { TWELVE_TIMES("{vex} vpdpbusd %ymm14, %ymm15, %ymm\\sum"); });
  // The multiplications alone, though a product must also add them up.
  if (path == "avx2") return rateOf(threads, 32, [] { TWELVE_TIMES("vpmaddubsw %ymm14, %ymm15, %ymm\\sum"); });
#endif
  return 0;
}

}  // namespace

int main(int, char** arguments) {
  const int threads = std::atoi(arguments[2]);
  const parakeet::Weights weights = parakeet::openWeights(arguments[1]);
  parakeet::Encoder encoder(weights, threads);
  const std::vector<float> samples = readSamples(arguments[3]);
  parakeet::Frames spectrum;
  parakeet::computeSpectrum(samples.data(), samples.size(), threads, spectrum);
  const double products = productsPerFrame * encoder.encode(spectrum).count;
  const double reached = products / leastSeconds([&] { encoder.encode(spectrum); });
  const char* path = kernels::chosenPath().name;
  std::printf("%s %g %g\n", path, peak(path, threads) / 1e9, reached / 1e9);
}
