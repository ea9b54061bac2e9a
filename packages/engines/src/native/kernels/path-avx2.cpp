// AVX2, which is all that Lambda guarantees.

#include "paths.h"

#ifdef __AVX2__
#include <immintrin.h>

#define TARGET
#include "tiles.h"

namespace kernels {
namespace {

// Twelve sums, two loads, a broadcast and a product fill the sixteen registers.
template <Sums kind>
struct Avx2 {
  using Integers = __v8si;
  using Floats = __v8sf;
  static constexpr int panels = 1;
  static constexpr Sums sums = kind;

  // In assembly to keep the compiler from putting off the additions, for which it would run out of registers.
  static Integers add(Integers sum, Integers right, Integers left) {
    Integers products;
    if constexpr (kind == Sums::narrow) {
      asm("vpmaddubsw %3, %2, %1; vpaddw %1, %0, %0" : "+x"(sum), "=&x"(products) : "x"(right), "x"(left));
    } else {
      asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0" : "+x"(sum), "=&x"(products) : "x"(right), "x"(left));
    }
    return sum;
  }

  static Integers widen(Integers sum) { return Integers(_mm256_madd_epi16(__m256i(sum), _mm256_set1_epi16(1))); }
};

}  // namespace

Path avx2Path() { return {"avx2", true, product<Avx2<Sums::narrow>>, product<Avx2<Sums::of16Bits>>}; }

}  // namespace kernels
#else
kernels::Path kernels::avx2Path() { return {"avx2", false, nullptr, nullptr}; }
#endif
