// Eight floats at a time, in the compiler's own vector types: AVX2 on x86-64, and pairs of NEON registers on Arm.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

namespace kernels {

using Floats = float __attribute__((vector_size(32)));
using Integers = int32_t __attribute__((vector_size(32)));
constexpr int lanes = 8;

constexpr int roundUp(int count, int step) { return (count + step - 1) / step * step; }

inline Floats splat(float value) { return value - Floats{}; }

inline Floats load(const float* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

inline void store(float* to, Floats values) {
  using Unaligned = float __attribute__((vector_size(32), aligned(4)));
  *reinterpret_cast<Unaligned*>(to) = values;
}

#ifdef __AVX2__
inline Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Integers nearest(Floats values) { return Integers(_mm256_cvtps_epi32(values)); }

inline void store(int8_t* to, const Integers (&values)[4]) {
  const __m256i first = _mm256_packs_epi32(__m256i(values[0]), __m256i(values[1]));
  const __m256i second = _mm256_packs_epi32(__m256i(values[2]), __m256i(values[3]));
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  _mm256_storeu_si256((__m256i*)to, _mm256_permutevar8x32_epi32(_mm256_packs_epi16(first, second), order));
}

inline void store(int16_t* to, const Integers (&values)[2]) {
  const __m256i packed = _mm256_packs_epi32(__m256i(values[0]), __m256i(values[1]));
  _mm256_storeu_si256((__m256i*)to, _mm256_permute4x64_epi64(packed, 0xd8));
}

// Each lane's partner: the lane whose index differs in `bit`.
template <int bit, typename Vector>
Vector partners(Vector v) {
  return Vector{v[0 ^ bit], v[1 ^ bit], v[2 ^ bit], v[3 ^ bit], v[4 ^ bit], v[5 ^ bit], v[6 ^ bit], v[7 ^ bit]};
}
#else
// Compilers split plain arithmetic in two by themselves, but would do these a lane at a time.
template <typename To, typename From>
To reinterpret(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline float32x4_t half(Floats values, int index) { return reinterpret<float32x4x2_t>(values).val[index]; }
inline int32x4_t half(Integers values, int index) { return reinterpret<int32x4x2_t>(values).val[index]; }
inline Floats joined(float32x4_t low, float32x4_t high) { return reinterpret<Floats>(float32x4x2_t{{low, high}}); }
inline Integers joined(int32x4_t low, int32x4_t high) { return reinterpret<Integers>(int32x4x2_t{{low, high}}); }

inline Floats max(Floats a, Floats b) {
  return joined(vmaxnmq_f32(half(a, 0), half(b, 0)), vmaxnmq_f32(half(a, 1), half(b, 1)));
}
inline Floats min(Floats a, Floats b) {
  return joined(vminnmq_f32(half(a, 0), half(b, 0)), vminnmq_f32(half(a, 1), half(b, 1)));
}
inline Integers nearest(Floats values) {
  return joined(vcvtnq_s32_f32(half(values, 0)), vcvtnq_s32_f32(half(values, 1)));
}

inline int16x8_t narrowed(Integers values) { return vqmovn_high_s32(vqmovn_s32(half(values, 0)), half(values, 1)); }

inline void store(int8_t* to, const Integers (&values)[4]) {
  for (int i = 0; i < 4; i++) vst1_s8(to + i * lanes, vqmovn_s16(narrowed(values[i])));
}

inline void store(int16_t* to, const Integers (&values)[2]) {
  for (int i = 0; i < 2; i++) vst1q_s16(to + i * lanes, narrowed(values[i]));
}

template <int bit, typename Vector>
Vector partners(Vector values) {
  const int32x4_t low = half(Integers(values), 0), high = half(Integers(values), 1);
  if constexpr (bit == 1) return Vector(joined(vrev64q_s32(low), vrev64q_s32(high)));
  if constexpr (bit == 2) return Vector(joined(vextq_s32(low, low, 2), vextq_s32(high, high, 2)));
  return Vector(joined(high, low));
}
#endif

inline Floats magnitude(Floats values) { return Floats(Integers(values) & 0x7fffffff); }

template <typename Vector>
auto sum(Vector values) {
  values += partners<4>(values);
  values += partners<2>(values);
  return values[0] + values[1];
}

inline float highest(Floats values) {
  values = max(values, partners<4>(values));
  values = max(values, partners<2>(values));
  return max(values, partners<1>(values))[0];
}

// e to the x, to about five digits: a whole power of two, times a polynomial for the rest.
inline Floats exponential(Floats x) {
  const Floats power = min(max(x * 1.442695f, splat(-60)), splat(60));
  const Integers whole = nearest(power - 0.5f);
  const Floats f = power - __builtin_convertvector(whole, Floats);
  const Floats rest = 1.0000026f + f * (0.6930038f + f * (0.2414428f + f * (0.0520115f + f * 0.0135342f)));
  return Floats(Integers(rest) + (whole << 23));
}

// `value` times the sigmoid of `gate`.
inline Floats gated(Floats value, Floats gate) { return value / (1.0f + exponential(-gate)); }

}  // namespace kernels
