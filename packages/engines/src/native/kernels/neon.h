// What the Arm paths share. Their own instructions are in assembly, since Clang before 16 offers the intrinsics only to
// a whole file that is built for them, and that file's other code could then not run everywhere. They
// are volatile to keep their order, since a compiler that interleaves the lines runs out of registers.
#pragma once

#include <arm_neon.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#else
#include <sys/auxv.h>
#endif

#include "tiles.h"

namespace kernels {
namespace {

// One extension, as macOS and Linux each name it.
struct Extension {
  const char* sysctlName;
  unsigned long auxiliaryEntry, bit;

  bool isPresent() const {
#ifdef __APPLE__
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname(sysctlName, &value, &size, nullptr, 0) == 0 && value != 0;
#else
    return getauxval(auxiliaryEntry) >> bit & 1;
#endif
  }
};

// AT_HWCAP's HWCAP_ASIMDDP and AT_HWCAP2's HWCAP2_I8MM, which older C libraries do not name.
constexpr Extension dotProduct{"hw.optional.arm.FEAT_DotProd", 16, 20}, i8mm{"hw.optional.arm.FEAT_I8MM", 26, 13};

// Twenty-four sums, a line and a word leave three of the thirty-two registers free.
template <Sums kind>
struct Neon : Plain<int32x4_t> {
  using Integers = int32x4_t;
  using Floats = float32x4_t;
  static constexpr int panels = 1;
  static constexpr Sums sums = kind;
};

struct Neon16 : Neon<Sums::of16Bits> {
  // Each column's first value, and then each one's second.
  TARGET static int16x8_t right(Integers columns) {
    constexpr uint8x16_t order = {0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15};
    return int16x8_t(vqtbl1q_u8(uint8x16_t(columns), order));
  }

  TARGET static Integers add(Integers sum, int16x8_t right, Integers left) {
    asm volatile("smlal %0.4s, %1.4h, %2.h[0]\nsmlal2 %0.4s, %1.8h, %2.h[1]" : "+&w"(sum) : "w"(right), "x"(left));
    return sum;
  }
};

}  // namespace
}  // namespace kernels
