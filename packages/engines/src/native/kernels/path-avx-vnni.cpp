// VNNI on 256 bits: Intel's desktops and laptops since 2021, which have no AVX-512.

#include "paths.h"

// An older compiler lacks this header, and its assembler the instructions.
#if defined(__AVX2__) && __has_include(<avxvnniintrin.h>)
#include <cpuid.h>
#include <immintrin.h>

#define TARGET __attribute__((target("avxvnni")))
#include "tiles.h"

namespace kernels {
namespace {

template <Sums kind>
struct AvxVnni : Plain<__v8si> {
  using Integers = __v8si;
  using Floats = __v8sf;
  static constexpr int panels = 1;
  static constexpr Sums sums = kind;

  // In assembly because GCC copies each sum to and fro around the intrinsic, and then runs out of registers.
  TARGET static Integers add(Integers sum, Integers right, Integers left) {
    if constexpr (kind == Sums::of8Bits) asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum) : "x"(right), "x"(left));
    if constexpr (kind == Sums::of16Bits) asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(right), "x"(left));
    return sum;
  }
};

}  // namespace

Path avxVnniPath() {
  unsigned features, unused;
  const bool isSupported = __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) && (features & bit_AVXVNNI);
  return {"avx-vnni", isSupported, product<AvxVnni<Sums::of8Bits>>, product<AvxVnni<Sums::of16Bits>>};
}

}  // namespace kernels
#else
kernels::Path kernels::avxVnniPath() { return {"avx-vnni", false, nullptr, nullptr}; }
#endif
