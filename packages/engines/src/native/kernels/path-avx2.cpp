// AVX2, which is all that Lambda guarantees.

#include "paths.h"

#ifdef __AVX2__
#include <immintrin.h>

#define TARGET
#include "tiles.h"

namespace kernels {
namespace {

// Twelve sums, two loads, a broadcast and a product fill the sixteen registers. The steps are in assembly to keep the
// compiler from putting off the additions, for which it would run out of registers.
struct Avx2 : Plain<__v8si> {
  using Integers = __v8si;
  using Floats = __v8sf;
  static constexpr int panels = 1;
  static constexpr Sums sums = Sums::of16Bits;

  static Integers add(Integers sum, Integers right, Integers left) {
    Integers products;
    asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0" : "+x"(sum), "=&x"(products) : "x"(right), "x"(left));
    return sum;
  }
};

// Adds a group's products in 16 bits, and only then widens them.
template <typename Steps, int height, int panels>
struct NarrowTile {
  using Shared = Tile<Steps, height, panels>;
  using Registers = typename Shared::Registers;

  __attribute__((noinline)) static void multiply(const Left& left, const Right& right, const Result& result,
                                                 Prefetch prefetch) {
    Shared::prefetchResult(result);
    // Zeroed one by one, since the compiler would use a string instruction that is slow to start.
    Registers totals;
#pragma GCC unroll 12
    for (int i = 0; i < 2 * height; i++) asm("vmovdqa %1, %0" : "=m"(totals[i / 2][i % 2]) : "x"(__v8si{}));
    const ptrdiff_t stride = left.stride;
    const int32_t *words = left.words, *starts = words + right.depth;
    for (const Line *line = right.lines, *end = line + right.depth; line != end; starts++) {
      Registers sums;
#pragma GCC unroll 6
      for (int row = 0; row < height; row++) sums[row][0] = sums[row][1] = Steps::left(starts[row * stride]);
#pragma GCC unroll 1
      for (int part = 0; part < linesPerGroup / linesPerPrefetch; part++, prefetch.next += prefetch.step) {
        __builtin_prefetch(prefetch.next, 0, 2);
#pragma GCC unroll 4
        for (int i = 0; i < linesPerPrefetch; i++) add(sums, words++, stride, *line++);
      }
      widen(sums, totals);
    }
    Shared::write(totals, left, right, result);
  }

  // Both products come before both additions, which spreads them better over the units.
  __attribute__((always_inline)) static void add(Registers& sums, const int32_t* word, ptrdiff_t stride,
                                                 const Line& line) {
    const auto low = read<__v8si>(line.ofColumn), high = read<__v8si>(line.ofColumn + 8);
#pragma GCC unroll 6
    for (int row = 0; row < height; row++) {
      __v8si values = Steps::left(word[row * stride]), products, first = sums[row][0], second = sums[row][1];
      asm volatile("vpmaddubsw %2, %4, %3; vpmaddubsw %2, %5, %2; vpaddw %3, %0, %0; vpaddw %2, %1, %1"
                   : "+&x"(first), "+&x"(second), "+&x"(values), "=&x"(products)
                   : "x"(low), "x"(high));
      sums[row][0] = first;
      sums[row][1] = second;
    }
  }

  // The totals stay in memory, since the sums need all the registers.
  __attribute__((always_inline)) static void widen(const Registers& sums, Registers& totals) {
    const __m256i ones = _mm256_set1_epi16(1);
#pragma GCC unroll 12
    for (int i = 0; i < 2 * height; i++) {
      __v8si sum = sums[i / 2][i % 2];
      asm volatile("vpmaddwd %2, %0, %0; vpaddd %1, %0, %0; vmovdqa %0, %1"
                   : "+&x"(sum), "+m"(totals[i / 2][i % 2])
                   : "x"(ones));
    }
  }
};

}  // namespace

Path avx2Path() { return {"avx2", true, product<Avx2, NarrowTile>, product<Avx2>}; }

}  // namespace kernels
#else
kernels::Path kernels::avx2Path() { return {"avx2", false, nullptr, nullptr}; }
#endif
