/// @file
/// What this machine's processor offers.
#pragma once

namespace memlings {

/// With the instructions that came at the same time: fused multiply-add and bit manipulation.
inline bool host_has_avx2() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

}  // namespace memlings
