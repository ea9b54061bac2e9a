// AVX-512 with VNNI: Intel's servers since 2019, and AMD since Zen 4.

#include "paths.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni")))
#include "tiles.h"

namespace kernels {
namespace {

template <Sums kind>
struct Avx512 : Plain<__v16si> {
  using Integers = __v16si;
  using Floats = __v16sf;
  static constexpr int panels = 4;
  static constexpr Sums sums = kind;

  // In assembly because GCC copies each sum to and fro around the intrinsic, and then runs out of registers.
  TARGET static Integers add(Integers sum, Integers right, Integers left) {
    if constexpr (kind == Sums::of8Bits) asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(right), "v"(left));
    if constexpr (kind == Sums::of16Bits) asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(right), "v"(left));
    return sum;
  }
};

}  // namespace

Path avx512Path() {
  const bool isSupported = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni");
  return {"avx512-vnni", isSupported, product<Avx512<Sums::of8Bits>>, product<Avx512<Sums::of16Bits>>};
}

}  // namespace kernels
#else
kernels::Path kernels::avx512Path() { return {"avx512-vnni", false, nullptr, nullptr}; }
#endif
