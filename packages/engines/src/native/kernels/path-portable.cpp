// For any processor, in the compiler's own vector types.

#define TARGET
#include "tiles.h"

namespace kernels {
namespace {

using Words = int32_t __attribute__((vector_size(16)));
using UnsignedWords = uint32_t __attribute__((vector_size(16)));
using Halves = int16_t __attribute__((vector_size(16)));
using UnsignedHalves = uint16_t __attribute__((vector_size(16)));

Words lowHalves(Words words) { return Words(UnsignedWords(words) << 16) >> 16; }

template <Sums kind>
struct Portable : Plain<Words> {
  using Integers = Words;
  using Floats = float __attribute__((vector_size(16)));
  static constexpr int panels = 1;
  static constexpr Sums sums = kind;

  static Words add(Words sum, Words right, Words left) {
    if constexpr (kind == Sums::of16Bits)
      return sum + lowHalves(right) * lowHalves(left) + (right >> 16) * (left >> 16);
    const auto even = UnsignedHalves(Halves(UnsignedHalves(left) << 8) >> 8), odd = UnsignedHalves(Halves(left) >> 8);
    return Words(UnsignedHalves(sum) + (UnsignedHalves(right) & 0xff) * even + (UnsignedHalves(right) >> 8) * odd);
  }

  static Words widen(Words sum) { return lowHalves(sum) + (sum >> 16); }
};

}  // namespace

Path portablePath() { return {"portable", true, product<Portable<Sums::narrow>>, product<Portable<Sums::of16Bits>>}; }

}  // namespace kernels
