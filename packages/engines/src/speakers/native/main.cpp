// Usage: voice-printer MODEL
// Writes a line once the model is loaded, and answers each request on standard input with a line of JSON: a voice print
// for each window. A request is its length in four bytes, and then its windows. A window is its length likewise, and
// then 16 kHz samples of 16 bits.
#include <atomic>
#include <cstdio>
#include <stdexcept>

#include "head.h"
#include "spectrum.h"
#include "trunk.h"

// Apple's compiler has no header for it.
extern "C" int omp_get_max_threads();

namespace campplus {
namespace {

using Window = std::vector<int16_t>;

// From 0.1 s to 10 s.
constexpr uint32_t minBytes = 3'200, maxBytes = 320'000;

struct Printer {
  explicit Printer(const Weights& weights) : head(weights), trunk(weights) {}

  Print print(const Window& window) {
    computeSpectrum(window, spectrum);
    head.read(spectrum, features);
    return trunk.read(features);
  }

  Head head;
  Trunk trunk;
  Frames spectrum;
  Rows8 features;
};

std::vector<Window> readWindows(uint32_t length) {
  std::vector<Window> windows;
  for (uint32_t read = 0, bytes; read < length; read += sizeof bytes + bytes) {
    if (std::fread(&bytes, sizeof bytes, 1, stdin) != 1 || bytes < minBytes || bytes > maxBytes || bytes % 2 ||
        std::fread(windows.emplace_back(bytes / 2).data(), bytes, 1, stdin) != 1) {
      throw std::runtime_error("a window has a wrong length");
    }
  }
  return windows;
}

void answer(const std::vector<Window>& windows, std::vector<Printer>& printers) {
  std::vector<Print> prints(windows.size());
  std::atomic<size_t> next = 0;
#pragma omp parallel for
  for (size_t thread = 0; thread < printers.size(); thread++) {
    for (size_t i; (i = next++) < windows.size();) prints[i] = printers[thread].print(windows[i]);
  }
  std::putchar('[');
  for (size_t i = 0; i < prints.size(); i++) {
    std::fputs(i ? ",[" : "[", stdout);
    for (size_t j = 0; j < prints[i].size(); j++) std::printf(j ? ",%.4g" : "%.4g", prints[i][j]);
    std::putchar(']');
  }
  std::puts("]");
  std::fflush(stdout);
}

}  // namespace
}  // namespace campplus

int main(int count, char** arguments) try {
  if (count != 2) throw std::runtime_error("usage: voice-printer MODEL");
  // Throws here, and not inside a team of threads, if the processor will not do.
  kernels::chosenPath();
  const kernels::Weights weights(arguments[1], "CAM++", "mediabus campplus 1");
  std::vector<campplus::Printer> printers(omp_get_max_threads(), campplus::Printer(weights));
  std::puts("loaded");
  std::fflush(stdout);
  for (uint32_t length; std::fread(&length, sizeof length, 1, stdin) == 1;) {
    campplus::answer(campplus::readWindows(length), printers);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
