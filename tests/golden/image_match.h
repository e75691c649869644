#pragma once

#include <gtest/gtest.h>

#include <string>

namespace mainimage::test {

struct Tolerance {
  int levels = 2;           // How far a component may be off, of 255.
  double outlierShare = 0;  // The share of the pixels that may be further off.
};

/// Compares two PNG files.
[[nodiscard]] testing::AssertionResult imagesMatch(const std::string& actualFile,
                                                   const std::string& expectedFile, Tolerance tolerance = {});

}  // namespace mainimage::test
