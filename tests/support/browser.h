#pragma once

#include "tests/support/process.h"

namespace mainimage::test {

/// The command line for a headless Chromium that can reach no host but 127.0.0.1.
[[nodiscard]] Words chromiumWith(const std::string& profileFolder, const Words& arguments);

}  // namespace mainimage::test
