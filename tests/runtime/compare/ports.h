// An original that shows every mistake, and ways to port it wrongly.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compat/base/json.h"
#include "tests/support/process.h"

namespace mainimage::test {

/// Each first text is replaced by its second.
using Slips = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] std::string withSlips(std::string text, const Slips& slips);

[[nodiscard]] std::string spiralOriginal(const Slips& slips = {});
/// Plain GLSL, which is faithful without slips.
[[nodiscard]] std::string spiralPort(const Slips& slips = {});

/// An option for tests of the verdict alone.
constexpr const char* kNoSearch = "--patience=0";

struct Compared {
  int status = 0;
  Json json;

  [[nodiscard]] std::vector<std::string> causes() const { return json["causes"]; }
};

[[nodiscard]] Compared compareFiles(const std::string& original, const std::string& port,
                                    const Words& options = {});
[[nodiscard]] Compared compareTexts(const std::string& original, const std::string& port,
                                    const Words& options = {});

}  // namespace mainimage::test
