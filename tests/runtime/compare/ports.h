// A test shader in which every mistake is visible, and helpers to port it wrongly.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compat/base/json.h"
#include "tests/support/process.h"

namespace mainimage::test {

/// In each pair, the first text is replaced by the second.
using Replacements = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] std::string withReplacements(std::string text, const Replacements& replacements);

[[nodiscard]] std::string spiralOriginal(const Replacements& replacements = {});
/// Returns the port to plain GLSL, which is faithful if there are no replacements.
[[nodiscard]] std::string spiralPort(const Replacements& replacements = {});

/// This option skips the search for causes, for tests that only check the verdict.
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
