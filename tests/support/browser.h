#pragma once

#include "tests/support/process.h"

namespace mainimage::test {

/// The command line for a headless Chromium that can reach no host but 127.0.0.1.
[[nodiscard]] Words chromiumWith(const std::string& profileFolder, const Words& arguments);

#define SKIP_WITHOUT_CHROMIUM()                                    \
  if (mainimage::test::run({"chromium", "--version"}).status != 0) \
  GTEST_SKIP() << "chromium is not "                               \
                  "installed"

}  // namespace mainimage::test
