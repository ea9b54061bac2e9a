// NEON's dot products: every Apple processor, Graviton since 2, and the Raspberry Pi 5.

#include "paths.h"

#ifdef __aarch64__
#ifdef __clang__
#define TARGET __attribute__((target("dotprod")))
#else
#define TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#endif
#include "neon.h"

namespace kernels {
namespace {

struct DotProduct : Neon<Sums::ofSigned8Bits> {
  // The instruction takes it from a lane, and a float is loaded straight into one.
  TARGET static float left(int32_t word) { return read<float>(&word); }
  // Both sides must be signed.
  TARGET static Integers right(Integers columns) { return columns ^ int32_t(0x80808080); }

  TARGET static Integers add(Integers sum, Integers right, float left) {
    asm volatile("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sum) : "w"(right), "w"(left));
    return sum;
  }
};

}  // namespace

Path dotProductPath() { return {"neon-dotprod", dotProduct.isPresent(), product<DotProduct>, product<Neon16>}; }

}  // namespace kernels
#else
kernels::Path kernels::dotProductPath() { return {"neon-dotprod", false, nullptr, nullptr}; }
#endif
