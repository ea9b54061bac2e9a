// NEON's 8-bit matrix products: Apple since the M2, and Graviton since 3.

#include "paths.h"

// An older compiler does not know the extension.
#if defined(__aarch64__) && (__clang_major__ >= 13 || __GNUC__ >= 10)
#ifdef __clang__
#define TARGET __attribute__((target("i8mm")))
#else
#define TARGET __attribute__((target("arch=armv8.2-a+i8mm")))
#endif
#include "neon.h"

namespace kernels {
namespace {

// One instruction multiplies two columns by two rows, eight values deep, so this tile takes two lines at a time.
template <typename Steps, int height, int panels>
struct PairTile {
  using Shared = Tile<Steps, height, panels>;
  static constexpr int rowPairs = (height + 1) / 2, width = Shared::width;

  TARGET __attribute__((noinline)) static void multiply(const Left& left, const Right& right, const Result& result,
                                                        Prefetch prefetch) {
    Shared::prefetchResult(result);
    // Each is a column's sums with both rows, and then the next column's.
    int32x4_t sums[rowPairs][2 * width] = {};
    for (int line = 0; line < right.depth; line += linesPerPrefetch, prefetch.next += prefetch.step) {
      __builtin_prefetch(prefetch.next, 0, 2);
#pragma GCC unroll 1
      for (int i = line; i < line + linesPerPrefetch; i += 2) add(sums, left.words + i, left.stride, right.lines + i);
    }
    typename Shared::Registers totals;
    Shared::start(totals, left, right.depth + right.depth / linesPerGroup);
#pragma GCC unroll 24
    for (int i = 0; i < height * width; i++) {
      const int row = i / width, at = i % width;
      const int32x4_t first = sums[row / 2][2 * at], second = sums[row / 2][2 * at + 1];
      totals[row][at] += row % 2 ? vuzp2q_s32(first, second) : vuzp1q_s32(first, second);
    }
    Shared::write(totals, left, right, result);
  }

  TARGET __attribute__((always_inline)) static void add(int32x4_t (&sums)[rowPairs][2 * width], const int32_t* words,
                                                        ptrdiff_t stride, const Line* lines) {
    int32x4_t rows[rowPairs];
#pragma GCC unroll 3
    for (int pair = 0; pair < rowPairs; pair++) {
      // An odd last row is paired with itself.
      const int other = 2 * pair + 1 < height ? 2 * pair + 1 : 2 * pair;
      rows[pair] = vcombine_s32(vld1_s32(words + 2 * pair * stride), vld1_s32(words + other * stride));
    }
#pragma GCC unroll 4
    for (int i = 0; i < width; i++) {
      const int32x4_t first = vld1q_s32(lines[0].ofColumn + 4 * i), second = vld1q_s32(lines[1].ofColumn + 4 * i);
      const int32x4_t columns[] = {vzip1q_s32(first, second), vzip2q_s32(first, second)};
#pragma GCC unroll 6
      for (int j = 0; j < 2 * rowPairs; j++) {
        int32x4_t sum = sums[j / 2][2 * i + j % 2];
        asm volatile("usmmla %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(columns[j % 2]), "w"(rows[j / 2]));
        sums[j / 2][2 * i + j % 2] = sum;
      }
    }
  }
};

}  // namespace

Path i8mmPath() { return {"neon-i8mm", i8mm.isPresent(), product<Neon<Sums::of8Bits>, PairTile>, product<Neon16>}; }

}  // namespace kernels
#else
kernels::Path kernels::i8mmPath() { return {"neon-i8mm", false, nullptr, nullptr}; }
#endif
