#include "compat/os/cpu.h"

#include "compat/os/libuv.h"

namespace mainimage {

double cpuMilliseconds() {
  uv_rusage_t usage{};
  uv_getrusage(&usage);
  return 1e3 * (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-3 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

bool hasAvx512() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
#else
  return false;
#endif
}

std::size_t physicalMemoryBytes() {
  return uv_get_total_memory();
}

}  // namespace mainimage
