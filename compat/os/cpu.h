#pragma once

namespace mainimage {

/// Returns the CPU time that all threads of this process have used.
[[nodiscard]] double cpuMilliseconds();

[[nodiscard]] bool hasAvx512();

}  // namespace mainimage
