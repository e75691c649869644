#pragma once

#include <cstddef>

namespace mainimage {

/// Returns the CPU time that all threads of this process have used.
[[nodiscard]] double cpuMilliseconds();

[[nodiscard]] bool hasAvx512();

[[nodiscard]] std::size_t physicalMemoryBytes();

}  // namespace mainimage
